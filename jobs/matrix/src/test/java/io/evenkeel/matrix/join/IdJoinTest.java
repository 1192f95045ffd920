package io.evenkeel.matrix.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdReader;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.testing.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdJoinTest {
  private static final ElementType TYPE = ElementType.FLOAT32;

  @TempDir Path directory;
  private int files;

  /** There are enough for several ranges of keys, and the long ones fill several runs. */
  @Test
  void distinctIdsAscendAndEachIdFindsItsOwn() throws IOException {
    List<String> ids = randomIds(1, 90_000, 40_000);
    List<String> distinct = ids.stream().distinct().sorted().toList();

    IdMatches found = run(IdJoin.distinct("ids", list(ids)));

    assertThat(read(requireNonNull(found.targets()))).isEqualTo(distinct);
    assertThat(found.targets().marks()).hasSizeGreaterThan(1);
    assertThat(rows(found, ids.size()))
        .isEqualTo(
            ids.stream().map(id -> List.of(Collections.binarySearch(distinct, id))).toList());
  }

  @Test
  void everyMatchIsFoundAsInABruteForceJoin() throws IOException {
    List<String> left = randomIds(2, 3_000, 2_000);
    List<String> right = randomIds(3, 2_500, 2_000);
    Map<String, List<Integer>> places =
        IntStream.range(0, right.size()).boxed().collect(Collectors.groupingBy(right::get));

    IdMatches found = run(IdJoin.everyMatch("ids", list(left), list(right), TYPE).ofLeft());

    assertThat(rows(found, left.size()))
        .isEqualTo(left.stream().map(id -> places.getOrDefault(id, List.of())).toList());
  }

  @Test
  void aUnionNumbersBothListsAlike() throws IOException {
    IdJoin union = IdJoin.union("ids", list(List.of("10", "9", "10")), list(List.of("100", "9")));

    assertThat(rows(run(union.ofLeft()), 3)).containsExactly(List.of(1), List.of(0), List.of(1));
    assertThat(rows(run(union.ofRight()), 2)).containsExactly(List.of(2), List.of(0));
  }

  @Test
  void rowNumbersMatchTheirText() throws IOException {
    Operator<IdList> numbers = Operator.of(new IdList(RowIds.numbers(12)));

    IdMatches found =
        run(IdJoin.everyMatch("ids", list(List.of("11", "12", "01", "0")), numbers, TYPE).ofLeft());

    assertThat(rows(found, 4)).containsExactly(List.of(11), List.of(), List.of(), List.of(0));
  }

  @ParameterizedTest
  @CsvSource({
    "a b c, a b c, true, false",
    "a a b, a a b, true, false",
    "a b c, c a b, false, true",
    "a a b, a b a, false, false",
    "a b c, b a d, false, false"
  })
  void theOverlapTellsEqualListsFromReorderedOnes(
      String left, String right, boolean equal, boolean reordered) throws IOException {
    Overlap overlap =
        run(
            IdJoin.firstMatch(
                    "ids",
                    list(List.of(left.split(" ", -1))),
                    list(List.of(right.split(" ", -1))),
                    TYPE)
                .overlap());

    assertThat(overlap.listsAreEqual()).isEqualTo(equal);
    assertThat(overlap.differOnlyInOrder()).isEqualTo(reordered);
  }

  @Test
  void emptyListsHaveNoMatches() throws IOException {
    assertThat(run(IdJoin.distinct("ids", list(List.of()))).matrix().columns()).isZero();
    assertThat(
            rows(
                run(IdJoin.everyMatch("ids", list(List.of("a")), list(List.of()), TYPE).ofLeft()),
                1))
        .containsExactly(List.of());
  }

  @Test
  void anIdWithTooManyMatchesIsRefused() throws IOException {
    IdJoin join =
        IdJoin.everyMatch(
            "ids",
            list(List.of("x")),
            list(Collections.nCopies(IdMatchRunner.MAX_MATCHES + 1, "x")),
            TYPE);

    assertThatThrownBy(() -> run(join.ofLeft()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("'x' names more than 65,536 rows");
  }

  /** Some are prefixes of others, and many share a long start. */
  private static List<String> randomIds(long seed, int count, int choices) {
    return new Random(seed)
        .ints(count, 0, choices)
        .mapToObj(
            choice -> "https://example.org/".repeat(choice % 4) + Integer.toString(choice / 4, 3))
        .toList();
  }

  private Operator<IdList> list(List<String> ids) throws IOException {
    List<IdWriter.WrittenIds> parts = new ArrayList<>();
    for (int part = 0; part < 3; part++) {
      try (IdWriter out = new IdWriter(Driver.FILES, directory.toUri(), "list-" + files++)) {
        for (String id : ids.subList(ids.size() * part / 3, ids.size() * (part + 1) / 3)) {
          out.add(id.getBytes(UTF_8));
        }
        parts.add(out.finish());
      }
    }
    return Operator.of(
        new IdList(RowIds.join(IdColumnSpec.ofText("id"), directory.toUri(), parts)));
  }

  private <T extends OperatorOutput> T run(Operator<T> operator) throws IOException {
    OperatorGraph<T> graph =
        new OperatorGraph<>(
            operator, Files.createTempDirectory(directory, "job").toUri(), Driver.SMALL, 2);
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      driver.runTasks(graph.start(), graph::accept);
    }
    assertThat(graph.isFinished()).isTrue();
    return graph.output();
  }

  private static List<String> read(RowIds ids) throws IOException {
    List<String> all = new ArrayList<>();
    try (IdReader in = new IdReader(Driver.FILES, ids, 0)) {
      while (all.size() < ids.count()) {
        all.add(ids.type().print(in.next()));
      }
    }
    return all;
  }

  private static List<List<Integer>> rows(IdMatches found, int count) throws IOException {
    List<List<Integer>> rows = new ArrayList<>();
    try (SparseReader in = new SparseReader(Driver.FILES, found.matrix())) {
      for (in.seek(found.firstRow(), found.firstRow() + count); in.nextRow(); ) {
        List<Integer> row = new ArrayList<>();
        while (in.nextEntry()) {
          row.add(in.column());
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
