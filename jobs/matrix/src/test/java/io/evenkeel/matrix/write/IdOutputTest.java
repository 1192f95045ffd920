package io.evenkeel.matrix.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.matrix.testing.TableJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdOutputTest {
  private static final String USERS = "user,x,y / 007,1,2 / \"b,c\",3,4";

  private final TableJobs jobs;

  IdOutputTest(@TempDir Path directory) {
    jobs = new TableJobs(directory);
  }

  @Test
  void convertKeepsIdsAndNames() throws IOException {
    assertThat(jobs.idColumns("user").convert(USERS))
        .isEqualTo(new TableJobs.Outcome(USERS, List.of()));
  }

  @Test
  void aMatrixWithoutIdsStaysBare() throws IOException {
    assertThat(jobs.convert("x,y / 1,2").text()).isEqualTo("1,2");
  }

  @Test
  void aDenseProductHasTheIdsOfBothInputs() throws IOException {
    assertThat(
            jobs.idColumns("user", "item")
                .multiply(USERS, "item,x,y / i,1,0 / j,1,1", TableJobs.Flag.TRANSPOSE_B)
                .text())
        .isEqualTo("user,i,j / 007,1,3 / \"b,c\",3,7");
  }

  @Test
  void columnsWithoutNamesAreNumbered() throws IOException {
    assertThat(jobs.idColumns("user").multiply(USERS, "1,0 / 0,2").text())
        .startsWith("user,c0,c1 / 007,1,4");
  }

  @ParameterizedTest
  @ValueSource(strings = {".npy", ".mtx"})
  void idsThatAFormatCannotHoldAreWarnedOf(String extension) throws IOException {
    jobs.idColumns("user").writing(extension);

    assertThat(jobs.convert(USERS).warnings())
        .singleElement()
        .asString()
        .contains("ids are not kept", extension);
    assertThat(jobs.multiply(USERS, "1 / 2").warnings())
        .singleElement()
        .asString()
        .contains("ids are not kept");
    assertThat(jobs.multiply(USERS, USERS, TableJobs.Flag.TRANSPOSE_A).warnings()).isEmpty();
  }

  @Test
  void theUserNamesTheColumnsOrLeavesTheHeaderOut() throws IOException {
    jobs.idColumns("user");

    assertThat(jobs.names(true, "a", "b", "c").convert(USERS).text()).startsWith("a,b,c / 007,");
    assertThat(jobs.names(false).convert(USERS).text()).startsWith("007,");
    assertThatThrownBy(() -> jobs.names(true, "a", "b").convert(USERS))
        .hasMessage("--names gives 2 names, but the output has 3 columns: the id and 2 numbers.");
  }

  @Test
  void anIdFileIsTakenLineByLine() throws IOException {
    assertThat(jobs.idFile("NA / # a, b / 1").convert("1 / 2 / 3").text())
        .isEqualTo("id,c0 / NA,1 / \"# a, b\",2 / 1,3");
  }

  @Test
  void spacesAroundAnIdInAFileAreKeptWithAWarning() throws IOException {
    TableJobs.Outcome outcome = jobs.idFile("p  / q").convert("1 / 2");

    assertThat(outcome.text()).isEqualTo("id,c0 / \"p \",1 / q,2");
    assertThat(outcome.warnings()).singleElement().asString().contains("ends with a space");
  }

  @Test
  void oneIdFileServesAnInputThatIsNamedTwice() throws IOException {
    assertThat(jobs.idFile("p / q").multiply("1 / 2", "1 / 2", TableJobs.Flag.TRANSPOSE_B).text())
        .isEqualTo("id,p,q / p,1,2 / q,2,4");
  }

  @Test
  void anIdFileOfAnotherLengthIsRefused() {
    assertThatThrownBy(() -> jobs.idFile("id / p / q").convert("1 / 2"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("has 3 ids", "has 2 rows");
  }

  @Test
  void nanThatFillsARowOrAColumnIsWarnedOf() throws IOException {
    assertThat(jobs.multiply("1,2 / 3,nan / 5,6", "1,0,1 / 0,1,1").warnings())
        .singleElement()
        .asString()
        .contains("3 of its 9 entries");
    assertThat(jobs.multiply("1,2 / 3,4", "1,0,1 / 0,1,nan").warnings())
        .singleElement()
        .asString()
        .contains("2 of its 6 entries");
  }
}
