package io.evenkeel.matrix.operand;

import static io.evenkeel.matrix.testing.TableJobs.Flag.COSINE;
import static io.evenkeel.matrix.testing.TableJobs.Flag.TRANSPOSE_A;
import static io.evenkeel.matrix.testing.TableJobs.Flag.TRANSPOSE_B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.matrix.testing.TableJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperandsTest {
  private static final String RATINGS =
      "user,item,rating / bo,10,2 / al,9,1 / al,10,3 / bo,10,2 / cy,100,5";

  private final TableJobs jobs;

  OperandsTest(@TempDir Path directory) {
    jobs = new TableJobs(directory);
  }

  @Test
  void entriesAscendByTheirIdsAndRepeatsAreSummed() throws IOException {
    assertThat(jobs.entries("user", "item", "rating").convert(RATINGS).text())
        .isEqualTo("row,column,value / al,9,1 / al,10,3 / bo,10,4 / cy,100,5");
  }

  @Test
  void coOccurrenceIsOneProduct() throws IOException {
    assertThat(jobs.entries("user", "item").multiply(RATINGS, RATINGS, TRANSPOSE_A))
        .isEqualTo(
            new TableJobs.Outcome(
                "row,column,value / 9,9,1 / 9,10,1 / 10,9,1 / 10,10,5 / 100,100,1", List.of()));
  }

  @Test
  void twoTablesOfEntriesAreMatchedById() throws IOException {
    jobs.entries("user", "item", "rating").entries("film", "tag");

    assertThat(jobs.multiply(RATINGS, "film,tag / new,old / 10,fun / 9,fun / 9,old").text())
        .isEqualTo("row,column,value / al,fun,4 / al,old,1 / bo,fun,4");
  }

  @Test
  void entriesFitATableOfAnyKnownShape() throws IOException {
    jobs.entries("user", "item", "rating").idColumns("id");

    assertThat(jobs.multiply(RATINGS, "id,x / 9,1").text())
        .isEqualTo("user,x / al,1 / bo,0 / cy,0");
  }

  @Test
  void columnsWithoutNamesAreNotAdvisedToTakeTheIdsOfRows() throws IOException {
    assertThat(jobs.entries("user", "item").multiply(RATINGS, "1,2,3", TRANSPOSE_B).warnings())
        .singleElement()
        .asString()
        .contains("a header")
        .doesNotContain("--id-file");
  }

  @Test
  void aTableWithTheNamedIdIsNotTakenForEntriesThatGoByNumber() throws IOException {
    jobs.entries("1", "2", "3").idColumns("id");

    assertThat(jobs.multiply("al,9,2 / bo,10,3", "id,x,y / 9,1,0 / 10,0,1").text())
        .isEqualTo("id,x,y / al,2,0 / bo,0,3");
    assertThatThrownBy(() -> jobs.convert("id,x,y / 9,1,0"))
        .hasMessageContaining("No input is read with --entries");
  }

  @Test
  void theSquareOfAGraphFollowsItsEdges() throws IOException {
    String edges = "from,to / a,b / b,c / b,d";

    assertThat(jobs.entries("from", "to").multiply(edges, edges).text())
        .isEqualTo("row,column,value / a,c,1 / a,d,1");
  }

  @Test
  void entriesAreMatchedWithATablesRowsOnEitherSide() throws IOException {
    String items = "id,x,y / 10,1,0 / 77,nan,nan / 9,0,1";
    jobs.entries("user", "item", "rating").idColumns("id");

    assertThat(jobs.multiply(RATINGS, items).text())
        .isEqualTo("user,x,y / al,3,1 / bo,4,0 / cy,0,0");
    assertThat(jobs.multiply(items, RATINGS, TRANSPOSE_A, TRANSPOSE_B).text())
        .isEqualTo("al,bo,cy / 3,4,0 / 1,0,0");
  }

  @Test
  void entriesAreMatchedWithAHeader() throws IOException {
    assertThat(
            jobs.entries("doc", "word")
                .idColumns("id")
                .multiply("doc,word / d,y / d,z", "id,y,x / q,2,3", TRANSPOSE_B)
                .text())
        .isEqualTo("doc,q / d,2");
  }

  @Test
  void anIdThatOneSideLacksStillCountsInALength() throws IOException {
    String product =
        jobs.entries("doc", "word", "n")
            .idColumns("id")
            .multiply("doc,word,n / d,y,3 / d,z,4", "id,y,x / q,3,4", TRANSPOSE_B, COSINE)
            .text();

    assertThat(Double.parseDouble(product.substring("doc,q / d,".length())))
        .isCloseTo(0.36, within(1e-12));
  }

  @Test
  void entriesThatMatchNothingOrGoByPositionAreWarnedOf() throws IOException {
    jobs.entries("user", "item");

    assertThat(jobs.multiply(RATINGS, RATINGS).warnings())
        .singleElement()
        .asString()
        .startsWith("No id is among both");
    assertThat(jobs.multiply(RATINGS, "1 / 2 / 3").warnings())
        .singleElement()
        .asString()
        .contains("by position");
  }

  @Test
  void headersAreMatchedByNameInAnyCase() throws IOException {
    assertThat(jobs.multiply("x,y,z / 1,10,100", "Y,Z,X / 2,3,1", TRANSPOSE_B))
        .isEqualTo(new TableJobs.Outcome("321", List.of()));
  }

  @Test
  void idsAreMatchedWithAHeaderOrWithOtherIds() throws IOException {
    String weights = "id,w / y,2 / z,3 / x,1";
    jobs.idColumns("id");

    assertThat(jobs.multiply("x,y,z / 1,10,100", weights).text()).isEqualTo("321");
    assertThat(jobs.multiply("id,v / x,1 / y,10 / z,100", weights, TRANSPOSE_A).text())
        .isEqualTo("321");
  }

  @Test
  void otherNamesGoByPositionWithAWarningIfSomeAgree() throws IOException {
    TableJobs.Outcome partly = jobs.multiply("x,y / 1,10", "y,z / 1,2", TRANSPOSE_B);

    assertThat(partly.text()).isEqualTo("21");
    assertThat(partly.warnings())
        .singleElement()
        .asString()
        .contains("by position", "1 name in common");
    assertThat(jobs.multiply("x,y / 1,10", "p,q / 1,2", TRANSPOSE_B))
        .isEqualTo(new TableJobs.Outcome("21", List.of()));
  }

  /** The ids of one attempt fill several blocks. */
  @Test
  @Tag("long")
  void manyIdsAgreeWithAMapOfSums() throws IOException {
    Random random = new Random(1);
    StringBuilder table = new StringBuilder("user,item");
    Map<Long, Integer> sums = new TreeMap<>();
    for (int line = 0; line < 700_000; line++) {
      long user = random.nextInt(2_000_000);
      int item = random.nextInt(10);
      table.append(" / ").append(user).append(',').append(item);
      sums.merge(user * 10 + item, 1, Integer::sum);
    }
    String expected =
        sums.entrySet().stream()
            .map(sum -> sum.getKey() / 10 + "," + sum.getKey() % 10 + "," + sum.getValue())
            .collect(Collectors.joining(" / ", "row,column,value / ", ""));

    assertThat(jobs.entries("user", "item").convert(table.toString()).text()).isEqualTo(expected);
  }
}
