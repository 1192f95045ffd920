package io.evenkeel.matrix.multiply;

import static io.evenkeel.matrix.testing.TableJobs.Flag.COSINE;
import static io.evenkeel.matrix.testing.TableJobs.Flag.TRANSPOSE_A;
import static io.evenkeel.matrix.testing.TableJobs.Flag.TRANSPOSE_B;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.TableJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Products that list only some entries, and so are searches. */
class EntrySelectionTest {
  @TempDir Path directory;

  @Test
  void excludesSelfByIdWhereBothSidesHaveIds() throws IOException {
    TableJobs.Outcome outcome =
        selecting(new EntrySelection(1, null, true))
            .idColumns("id")
            .multiply("id,x,y / q1,3,0 / q2,0,1", "id,x,y / d1,2,0 / d2,0,5 / q1,3,0", TRANSPOSE_B);

    assertThat(outcome.text()).isEqualTo("row,column,value / q1,d1,6 / q2,d2,5");
    assertThat(outcome.warnings()).isEmpty();
  }

  @Test
  void excludesSelfByPositionAndSaysSoWhereOneSideHasNoIds() throws IOException {
    TableJobs.Outcome outcome =
        selecting(new EntrySelection(1, null, true))
            .idColumns("id")
            .multiply("id,x,y / q1,3,0 / q2,0,1", "x,y / 2,1 / 1,5", TRANSPOSE_B);

    assertThat(outcome.text()).isEqualTo("row,column,value / q1,1,3 / q2,0,1");
    assertThat(outcome.warnings()).singleElement().asString().contains("goes by position");
  }

  @Test
  void excludingSelfAloneListsTheOtherNonzeros() throws IOException {
    String seen = "user,item / ann,pen / ann,ink / bob,ink / bob,pen / bob,map / eve,cup";

    assertThat(
            selecting(new EntrySelection(0, null, true))
                .entries("user", "item")
                .multiply(seen, seen, TRANSPOSE_A)
                .text())
        .isEqualTo(
            "row,column,value / ink,map,1 / ink,pen,2 / map,ink,1 / map,pen,1 / pen,ink,2 /"
                + " pen,map,1");
  }

  @ParameterizedTest
  @EnumSource(ElementType.class)
  void aCosineOfAtLeastOneFindsEveryExactDuplicate(ElementType type) throws IOException {
    Random random = new Random(1);
    List<String> rows =
        Stream.generate(() -> random.doubles(24).mapToObj(Double::toString).collect(joining(",")))
            .limit(60)
            .toList();
    String twice = String.join(" / ", rows) + " / " + String.join(" / ", rows);

    assertThat(
            selecting(new EntrySelection(0, 1.0, true))
                .in(type)
                .multiply(twice, twice, TRANSPOSE_B, COSINE)
                .text())
        .isEqualTo(
            IntStream.range(0, 120)
                .mapToObj(row -> row + "," + (row + 60) % 120 + ",1")
                .collect(joining(" / ", "row,column,value / ", "")));
  }

  @Test
  void aThresholdListsByColumnAndATopKBestFirst() throws IOException {
    String a = "1,0 / 0,1";
    String b = "1,3,2 / 0,-1,4";

    assertThat(selecting(new EntrySelection(0, 0.0, false)).multiply(a, b).text())
        .isEqualTo("row,column,value / 0,0,1 / 0,1,3 / 0,2,2 / 1,0,0 / 1,2,4");
    assertThat(selecting(new EntrySelection(2, 1.0, false)).multiply(a, b).text())
        .isEqualTo("row,column,value / 0,1,3 / 0,2,2 / 1,2,4");
  }

  @Test
  void nanNeverRanksButInfinitiesDo() throws IOException {
    String a = "1 / NaN";
    String b = "NaN,-inf,2,inf,inf";

    assertThat(selecting(new EntrySelection(9, null, false)).multiply(a, b).text())
        .isEqualTo("row,column,value / 0,3,inf / 0,4,inf / 0,2,2 / 0,1,-inf");
    assertThat(selecting(new EntrySelection(0, 0.0, false)).multiply(a, b).text())
        .isEqualTo("row,column,value / 0,2,2 / 0,3,inf / 0,4,inf");
  }

  @Test
  void aThresholdIsRoundedAsTheEntriesAre() throws IOException {
    assertThat(
            selecting(new EntrySelection(0, 0.7, false))
                .in(ElementType.FLOAT32)
                .multiply("1", "0.7,0.6999999")
                .text())
        .isEqualTo("row,column,value / 0,0," + (double) 0.7f);
  }

  /** Zeros count though a sparse input does not store them. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void sparseAndDenseFactorsGiveOneListWhicheverWayRoundTheyAreStored(int transposed)
      throws IOException {
    Random random = new Random(transposed);
    double[][] a = Npy.matrix(7, 5, (i, j) -> random.nextInt(-1, 2) * random.nextInt(4));
    double[][] b = Npy.matrix(5, 9, (i, j) -> random.nextInt(-1, 2) * random.nextInt(4));
    double[][] c = Npy.product(a, b);
    String expected =
        IntStream.range(0, 7)
            .boxed()
            .flatMap(
                row ->
                    IntStream.range(0, 9)
                        .boxed()
                        .filter(column -> !column.equals(row))
                        .sorted(Comparator.comparingLong(column -> -(long) c[row][column]))
                        .limit(5)
                        .map(column -> row + "," + column + "," + (long) c[row][column]))
            .collect(joining(" / ", "row,column,value / ", ""));
    TableJobs.Flag[] flags =
        Stream.of(TRANSPOSE_A, TRANSPOSE_B)
            .filter(flag -> (transposed & (flag == TRANSPOSE_A ? 1 : 2)) != 0)
            .toArray(TableJobs.Flag[]::new);

    for (int sparse = 0; sparse < 4; sparse++) {
      String left = text((transposed & 1) == 0 ? a : Npy.transposed(a), (sparse & 1) != 0);
      String right = text((transposed & 2) == 0 ? b : Npy.transposed(b), (sparse & 2) != 0);

      assertThat(selecting(new EntrySelection(5, null, true)).multiply(left, right, flags).text())
          .isEqualTo(expected);
    }
  }

  private static String text(double[][] matrix, boolean sparse) {
    if (!sparse) {
      return Stream.of(matrix)
          .map(row -> Arrays.stream(row).mapToObj(Double::toString).collect(joining(",")))
          .collect(joining(" / "));
    }
    List<String> entries = new ArrayList<>();
    for (int i = 0; i < matrix.length; i++) {
      for (int j = 0; j < matrix[i].length; j++) {
        if (matrix[i][j] != 0) {
          entries.add((i + 1) + " " + (j + 1) + " " + matrix[i][j]);
        }
      }
    }
    return "%%%%MatrixMarket matrix coordinate real general / %s %s %s / %s"
        .formatted(matrix.length, matrix[0].length, entries.size(), String.join(" / ", entries));
  }

  private TableJobs selecting(EntrySelection selection) {
    return new TableJobs(directory).selecting(selection);
  }
}
