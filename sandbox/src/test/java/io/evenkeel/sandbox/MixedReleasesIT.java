package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Npy;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** This release and the real 0.1.0, each as the client of the other's applications. */
@EndToEnd
@Tag("long")
class MixedReleasesIT {
  private static final String OLD_COMMIT = "abb09de";
  private static final java.nio.file.Path OLD_CHECKOUT =
      Shell.CHECKOUT.resolve("sandbox/target/release-0.1.0");
  private static final java.nio.file.Path OLD_JAR =
      OLD_CHECKOUT.resolve(System.getProperty("old.jar", "client/target/evenkeel.jar"));
  private static final Object[] SMALL = {"--workers", 1, "--worker-memory", "512m"};

  @BeforeAll
  static void buildTheOldRelease() throws IOException, InterruptedException {
    if (System.getProperty("old.jar") == null && !Files.exists(OLD_JAR)) {
      java.nio.file.Path log = Files.createDirectories(OLD_CHECKOUT).resolve("build.log");
      String script =
          "git -C \"$0\" archive $1 | tar -x && mvn -B -q -Dquick -Dmaven.test.skip -pl client -am"
              + " package";
      Process build =
          new ProcessBuilder("bash", "-c", script, Shell.CHECKOUT.toString(), OLD_COMMIT)
              .directory(OLD_CHECKOUT.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      assertThat(build.waitFor()).as("the build of 0.1.0, in %s", log).isZero();
    }
  }

  @Test
  void thisClientControlsAnOldApplicationButGivesItNoJob(TestCluster cluster) throws Exception {
    old(cluster, "start").with(SMALL).run().assertSuccess();
    ApplicationId id = cluster.awaitApplication();
    String generate = detach(old(cluster, "generate", 4, 3, cluster.path("g.npy"), "--app", id));
    assertThat(
            cluster
                .evenkeel("wait", generate, "--json", "--report", "r.html")
                .run()
                .assertSuccess()
                .json()
                .get("rows")
                .asInt())
        .isEqualTo(4);
    String sleep =
        detach(
            old(
                cluster,
                "run",
                sleepTask(cluster),
                "--results",
                cluster.path("results"),
                "--app",
                id));

    assertThat(
            cluster
                .evenkeel("status", "--app", id, "--json")
                .run()
                .assertSuccess()
                .json()
                .get("jobs"))
        .hasSize(2);
    assertThat(
            cluster
                .evenkeel("generate", 2, 2, cluster.path("h.npy"), "--app", id)
                .run()
                .assertStatus(2)
                .stderr()
                .lines())
        .singleElement()
        .asString()
        .contains(id + " runs release 0.1.0");
    cluster.evenkeel("cancel", sleep).run().assertSuccess();
    cluster.evenkeel("stop", "--app", id).run().assertSuccess();

    assertThat(cluster.awaitEnd(id).getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(cluster.staged()).isEmpty();
  }

  @Test
  void thisClientCollectsAnOldJobsOutcome(TestCluster cluster) throws Exception {
    String job = detach(old(cluster, "generate", 4, 3, cluster.path("g.npy")).with(SMALL));
    cluster.awaitEnd(cluster.awaitApplication());

    assertThat(
            cluster
                .evenkeel("wait", job, "--json")
                .run()
                .assertSuccess()
                .json()
                .get("resultBytes")
                .asInt())
        .isEqualTo(224);

    assertThat(Npy.read(cluster.fs(), cluster.path("g.npy")).rows()).isEqualTo(4);
    assertThat(cluster.staged()).isEmpty();
  }

  @Test
  void thisClientCleansUpAfterAKilledOldApplication(TestCluster cluster) throws Exception {
    old(cluster, "start").with(SMALL).run().assertSuccess();
    ApplicationId id = cluster.awaitApplication();
    detach(
        old(cluster, "run", sleepTask(cluster), "--results", cluster.path("results"), "--app", id));
    Patience.await("the only worker to be busy")
        .until(() -> Files.exists(cluster.shell().path("started")));
    String job = detach(old(cluster, "generate", 4, 3, cluster.path("out/g.npy"), "--app", id));
    Patience.await("the hidden directory")
        .until(() -> cluster.names(cluster.path("out")).size() == 1);
    cluster.yarn().killApplication(id);
    cluster.processes(id).awaitNone();

    assertThat(cluster.evenkeel("wait", job).run().assertStatus(1).stderr()).contains("KILLED");

    assertThat(cluster.names(cluster.path("out"))).isEmpty();
  }

  @Test
  void anOldClientShowsAndStopsANewApplicationAndOtherwiseSaysWhyNot(TestCluster cluster)
      throws Exception {
    cluster.evenkeel("start").with(SMALL).run().assertSuccess();
    ApplicationId id = cluster.awaitApplication();
    String job = detach(cluster.evenkeel("generate", 4, 3, cluster.path("g.npy"), "--app", id));

    assertThat(
            old(cluster, "status", "--app", id, "--json").run().assertSuccess().json().get("jobs"))
        .hasSize(1);
    for (Command refused :
        List.of(
            old(cluster, "generate", 2, 2, cluster.path("h.npy"), "--app", id),
            old(cluster, "wait", job))) {
      assertThat(refused.run().assertStatus(2).stderr().lines())
          .singleElement()
          .asString()
          .endsWith("Use the release that started the application.");
    }
    old(cluster, "stop", "--app", id).run().assertSuccess();

    assertThat(cluster.awaitEnd(id).getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
  }

  private static Command old(TestCluster cluster, Object... arguments) {
    return cluster.tool("yarn", "jar", OLD_JAR).with(arguments);
  }

  private static String detach(Command command) {
    return command.with("--detach").run().assertSuccess().stdout().strip();
  }

  private static java.nio.file.Path sleepTask(TestCluster cluster) throws IOException {
    Shell shell = cluster.shell();
    return Files.writeString(
        shell.path("tasks.txt"), "touch " + shell.path("started") + "; sleep 600\n");
  }
}
