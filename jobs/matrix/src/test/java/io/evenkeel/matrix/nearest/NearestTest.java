package io.evenkeel.matrix.nearest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.testing.TableJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The job from tables to its output. The search itself is tested against a brute force. */
class NearestTest {
  private static final String HEADER = "query_id,match_id,rank,score";
  private static final String USERS = "id,x,y / 7,1,0 / 007,0,1";
  private static final String ITEMS = "id,y,x / pen,1,4 / ink,2,3 / map,3,2 / cup,4,1";

  @TempDir Path directory;

  @Test
  void kOthersRemainBesideTheExcludedAndAQueryMayHaveNone() throws IOException {
    String seen =
        "user,item,stars / 7,pen,5 / 7,pen,4 / 8,ink,1 / 007,pen,1 / 007,ink,1 / 007,map,1 /"
            + " 007,cup,1";

    TableJobs.Outcome outcome = withIds().nearest(USERS, ITEMS, 2, seen);

    assertThat(outcome.text()).isEqualTo(HEADER + " / 7,ink,1,3 / 7,map,2,2");
    assertThat(outcome.warnings()).isEmpty();
  }

  @Test
  void aMatrixMarketFileHasScoresAndNoRanks() throws IOException {
    assertThat(withIds().writing(".mtx").nearest(USERS, ITEMS, 2, null).text())
        .isEqualTo(
            "%%MatrixMarket matrix coordinate real general / 2 4 4 / 1 1 4 / 1 2 3 / 2 4 4 / 2 3"
                + " 3");
  }

  @Test
  void anExcludedIdCoversEveryRowThatHasIt() throws IOException {
    assertThat(
            withIds()
                .nearest("id,x / ann,1 / ann,2", "id,x / pen,9 / ink,1 / pen,8", 1, "ann,pen")
                .text())
        .isEqualTo(HEADER + " / ann,ink,1,1 / ann,ink,1,2");
  }

  @Test
  void warnsIfNoPairIsKnownAsWhenTheColumnsAreSwapped() throws IOException {
    assertThat(withIds().nearest(USERS, ITEMS, 1, "item,user / pen,7").warnings())
        .singleElement()
        .asString()
        .contains("Nothing was excluded");
  }

  @Test
  void withoutIdsPairsAreRowNumbersOrASparseMatrix() throws IOException {
    String matrix = "%%MatrixMarket matrix coordinate pattern general / 2 3 2 / 1 3 / 2 1";
    TableJobs jobs = new TableJobs(directory);

    for (String seen : List.of("0,2 / 1,0", matrix)) {
      assertThat(jobs.nearest("1 / -1", "1 / 2 / 3", 1, seen).text())
          .isEqualTo(HEADER + " / 0,1,1,2 / 1,1,1,-2");
    }
    assertThatThrownBy(() -> jobs.nearest("1 / -1", "1 / 2", 1, matrix))
        .hasMessageContaining("is 2 x 3, but --exclude needs 2 x 2");
  }

  @Test
  void onlyAllowedRowsMatch() throws IOException {
    Criteria best = new Criteria(Metric.DOT, ElementType.FLOAT64, 1, null, true);

    assertThat(withIds().nearest(USERS, ITEMS, best, null, "map / hat / ink", false).text())
        .isEqualTo(HEADER + " / 7,ink,1,3 / 007,map,1,3");
    assertThat(withIds().nearest(USERS, ITEMS, best, null, "map / hat / hat", false).warnings())
        .singleElement()
        .asString()
        .contains("Ignored 1 id");
    assertThat(withIds().nearest(USERS, ITEMS, best, null, "hat", false).warnings())
        .singleElement()
        .asString()
        .contains("nothing can match");
  }

  @Test
  void aSelfSearchListsEachPairTwiceOrOnce() throws IOException {
    String points = "id,x / a,0 / b,10 / c,1 / d,12 / e,0";
    Criteria near = new Criteria(Metric.EUCLIDEAN, ElementType.FLOAT64, 0, 1.0, true);

    assertThat(withIds().nearest(points, null, near, null, null, false).text())
        .isEqualTo(HEADER + " / a,e,1,0 / a,c,2,1 / c,a,1,1 / c,e,2,1 / e,a,1,0 / e,c,2,1");
    assertThat(withIds().nearest(points, null, near, null, null, true).text())
        .isEqualTo(HEADER + " / a,e,1,0 / a,c,2,1 / c,e,1,1");
    assertThat(withIds().nearest(points, null, near, "e,a", null, true).text())
        .isEqualTo(HEADER + " / a,c,1,1 / c,e,1,1");
  }

  @Test
  void tablesOfEntriesMeetByTheirColumnsIds() throws IOException {
    String queries = "name,gram,n / ann,an,1 / ann,nn,2 / zoe,zo,1";
    String corpus = "name,gram,n / anna,nn,3 / anna,na,1 / dan,an,5 / dan,da,1";

    assertThat(
            new TableJobs(directory)
                .entries("name", "gram", "n")
                .nearest(queries, corpus, 2, "zoe,anna")
                .text())
        .isEqualTo(HEADER + " / ann,anna,1,6 / ann,dan,2,5 / zoe,dan,1,0");
  }

  @Test
  void theGuessedWidthsOfTwoTablesOfEntriesNeedNotAgree() throws IOException {
    String corpus = "name,gram / ann,an / ann,nn / dan,da / dan,an / zoe,zo";

    assertThat(
            new TableJobs(directory)
                .entries("name", "gram")
                .nearest("name,gram / z,zo", corpus, 1, null)
                .text())
        .isEqualTo(HEADER + " / z,zoe,1,1");
  }

  @Test
  void aSparseTableMayHaveNoEntries() throws IOException {
    String zeros = "%%MatrixMarket matrix coordinate real general / 2 3 0";

    assertThat(new TableJobs(directory).nearest(zeros, null, 1, null).text())
        .isEqualTo(HEADER + " / 0,1,1,0 / 1,0,1,0");
  }

  private TableJobs withIds() {
    return new TableJobs(directory).idColumns("id");
  }
}
