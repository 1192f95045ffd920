package io.evenkeel.matrix.sparse;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.MemoryTempDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs on matrices with far more rows and columns than entries. */
class HypersparseTest {
  private static final int MAX_ORDER = (int) SparseMatrix.MAX_LENGTH;

  private record Entry(int row, int column, double value) {
    static Entry parse(String line) {
      String[] words = line.split(" ", -1);
      return new Entry(
          Integer.parseInt(words[0]), Integer.parseInt(words[1]), Double.parseDouble(words[2]));
    }
  }

  private final Random random = new Random(1);

  @TempDir(factory = MemoryTempDir.class)
  Path directory;

  @ParameterizedTest
  @ValueSource(ints = {2_000, 20_000_000, 100_000_000, MAX_ORDER})
  void aThousandEntriesCostTheSameAtAnyOrder(int order) throws IOException {
    List<Entry> a = graph(order, 1000);
    MultiplyRequest request = squaring(order, a);

    Map<String, Number> plan = MatrixJobType.dryRun(request, Driver.SMALL, 2).statistics();
    assertThat(requireNonNull(plan.get("tasks")).longValue()).isLessThanOrEqualTo(2);
    assertThat(requireNonNull(plan.get("bytesToRead")).longValue()).isLessThan(100_000);
    assertThat(requireNonNull(plan.get("bytesToWrite")).longValue()).isLessThan(100_000);
    assertThat(requireNonNull(plan.get("bufferBytes")).longValue()).isLessThan(16 << 20);
    assertThat(requireNonNull(plan.get("estimatedSeconds")).doubleValue()).isLessThan(1);

    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      Job job = driver.plan(request, 2);
      List<AcceptedResult> results = driver.runTasks(job);
      job.commit();

      assertThat(results).hasSizeLessThan(10);
      assertThat(results.stream().mapToLong(done -> done.result().bytesRead()).sum())
          .isLessThan(300_000);
      assertThat(results.stream().mapToLong(done -> done.result().bytesWritten()).sum())
          .isLessThan(300_000);
    }
    assertThat(output()).isEqualTo(square(a));
  }

  @Test
  void theBitsOweNothingToThreadsPiecesOrBlocks() throws IOException {
    List<Entry> a = graph(MAX_ORDER, 3000);
    MultiplyRequest request = squaring(MAX_ORDER, a);
    List<Entry> expected = square(a);
    for (int cores = 1; cores <= 3; cores++) {
      WorkerShape shape = new WorkerShape(cores, 1L << 30);
      try (Driver driver = new Driver(Driver.fallbackKernel(), shape, directory)) {
        driver
            .inPiecesOf(2000 / cores)
            .onProgress((attempt, fraction) -> attempt.shrink())
            .changing(work -> work instanceof SparseWork sparse ? cramped(sparse) : work)
            .run(request, cores);
      }
      assertThat(output()).isEqualTo(expected);
    }
  }

  @Test
  void rowsThatMoveAfterTheyWereWrittenAreListedOnce() throws IOException {
    List<Entry> a = graph(MAX_ORDER, 1000);
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      // Such a product has written its rows by its third report.
      driver.onProgress(
          (attempt, fraction) -> {
            for (int unit = 0;
                unit < 100 && attempt.reports().size() == 3 && attempt.range().length() > 900;
                unit++) {
              attempt.shrink();
            }
          });
      Job job = driver.plan(squaring(MAX_ORDER, a), 1);
      assertThat(
              driver.runTasks(job).stream()
                  .flatMap(done -> done.result().detail(SparsePart.KEY).stream()))
          .anyMatch(part -> part.unusedEntries() > 0);
      job.commit();
    }
    assertThat(output()).isEqualTo(square(a));
  }

  @Test
  void aMatrixWithoutEntriesHasASquareWithout() throws IOException {
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      driver.run(squaring(MAX_ORDER, List.of()), 2);
    }
    assertThat(Files.readString(directory.resolve("c.mtx")))
        .endsWith(MAX_ORDER + " " + MAX_ORDER + " 0\n");
  }

  @Test
  @Tag("long")
  void moreFilledRowsThanAPartOrAStripeHolds() throws IOException {
    int count = 2_300_000;
    List<Entry> a =
        IntStream.rangeClosed(1, count).mapToObj(i -> new Entry(900 * i, 900 * i, 1)).toList();
    WorkerShape shape = new WorkerShape(1, 1L << 30);
    try (Driver driver = new Driver(Driver.fallbackKernel(), shape, directory)) {
      driver.run(squaring(MAX_ORDER, a), 1);
    }
    assertThat(output().equals(a)).isTrue();
  }

  private static SparseWork cramped(SparseWork work) {
    return new SparseWork(
        work.a(), work.b(), work.scaling(), work.rowWeight(), work.width(), 400, 0, work.result());
  }

  /** Distinct edges, in order, among some 300 vertices that include the first and the last. */
  private List<Entry> graph(int order, int edges) {
    int[] vertices =
        IntStream.concat(random.ints(300, 1, order), IntStream.of(1, order))
            .sorted()
            .distinct()
            .toArray();
    int n = vertices.length;
    return IntStream.concat(IntStream.of(0, n * n - 1), random.ints(0, n * n))
        .distinct()
        .limit(edges)
        .sorted()
        .mapToObj(cell -> new Entry(vertices[cell / n], vertices[cell % n], random.nextGaussian()))
        .toList();
  }

  private MultiplyRequest squaring(int order, List<Entry> entries) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("%%MatrixMarket matrix coordinate real general");
    lines.add(order + " " + order + " " + entries.size());
    entries.forEach(entry -> lines.add(entry.row() + " " + entry.column() + " " + entry.value()));
    Path file = Files.write(directory.resolve("a.mtx"), lines);
    return Driver.request(file, file, directory.resolve("c.mtx"));
  }

  private List<Entry> output() throws IOException {
    return Files.readAllLines(directory.resolve("c.mtx")).stream()
        .filter(line -> !line.startsWith("%"))
        .skip(1)
        .map(Entry::parse)
        .toList();
  }

  private static List<Entry> square(List<Entry> a) {
    Map<Entry, Double> sums =
        new TreeMap<>(Comparator.comparingInt(Entry::row).thenComparingInt(Entry::column));
    for (Entry left : a) {
      for (Entry right : a) {
        if (left.column() == right.row()) {
          sums.merge(
              new Entry(left.row(), right.column(), 0), left.value() * right.value(), Double::sum);
        }
      }
    }
    return sums.entrySet().stream()
        .map(sum -> new Entry(sum.getKey().row(), sum.getKey().column(), sum.getValue()))
        .toList();
  }
}
