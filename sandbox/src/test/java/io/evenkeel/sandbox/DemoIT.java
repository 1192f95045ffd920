package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.File;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The README's first command. */
@EndToEnd
@Tag("long")
class DemoIT {
  @Test
  void runsOnAConfiguredCluster(TestCluster cluster) throws Exception {
    assertShowsTheBalance(cluster.evenkeel("demo").run());

    ApplicationId id = cluster.awaitApplication();
    assertThat(cluster.awaitEnd(id).getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(cluster.containersLaunched(id)).hasSize(3);
    assertThat(cluster.staged()).isEmpty();
    assertThat(cluster.names(new Path(".evenkeel"))).noneMatch(name -> name.startsWith("demo"));
  }

  @Test
  void startsItsOwnClusterWhereThereIsNone(Shell shell) {
    Outcome outcome = shell.evenkeel("demo").run();

    assertShowsTheBalance(outcome);
    assertThat(outcome.stderr()).contains("starting HDFS and YARN");
  }

  private static void assertShowsTheBalance(Outcome outcome) {
    assertThat(outcome.assertSuccess().stderr())
        .contains(
            "container_",
            "evenness",
            "The result is correct",
            "The neighbours are correct",
            "The copy is correct",
            "Each command printed",
            "Watch it at http",
            "the slow worker had");
    String last = outcome.stderr().lines().reduce((earlier, later) -> later).orElseThrow();
    assertThat(last).startsWith("The report is ");
    File report = new File(last.substring("The report is ".length()));
    assertThat(report).content(UTF_8).contains("Rows of C");
    assertThat(report.delete()).isTrue();
  }
}
