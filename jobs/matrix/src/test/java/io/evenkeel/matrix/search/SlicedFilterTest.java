package io.evenkeel.matrix.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.search.filter.FilterKind;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.search.match.Restrictions;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.MemoryTempDir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Panels that are large enough for a sliced search to rule out pairs by their bounds. */
class SlicedFilterTest {
  private static final int ROWS = 40;

  @TempDir(factory = MemoryTempDir.class)
  Path directory;

  @ParameterizedTest
  @EnumSource(HardData.class)
  void agreesWithBruteForce(HardData data) throws IOException {
    Random random = new Random(data.name().hashCode());
    try (SearchRig rig = new SearchRig(Driver.nativeKernel(), 2, directory)) {
      for (Metric metric : Metric.values()) {
        for (ElementType type : ElementType.values()) {
          check(rig, data, new Criteria(metric, type, 3, null, true), random);
        }
      }
    }
  }

  private static void check(SearchRig rig, HardData data, Criteria criteria, Random random)
      throws IOException {
    // Either several runs of columns in one slice, or several slices.
    boolean sliced = random.nextInt(6) > 0;
    int dimension = sliced ? 23 : 1100;
    double[][] table = data.table(ROWS, dimension, criteria.type(), random);
    Factor stored = rig.factors.dense(table, dimension, criteria.type(), random.nextBoolean());
    SearchSpec spec =
        new SearchSpec(
            stored, stored, criteria, new Restrictions(List.of(), null, true, false), true);
    PairPartitioning division =
        random.nextBoolean() ? new PairPartitioning.ByQueries() : new PairPartitioning.Triangle(2);
    rig.driver.changing(
        work ->
            sliced && work instanceof SearchWork search
                ? SearchRig.cramped(search, ROWS, ROWS / 2)
                : work);

    assertThat(rig.search(spec, FilterKind.SLICED, division))
        .as("%s, %s, %s dimensions", criteria, division, dimension)
        .isEqualTo(
            BruteForce.search(table, table, criteria, 4, (query, row) -> !query.equals(row)));
    assertThat(rig.statistics().get("unfilteredPairs")).isZero();
  }
}
