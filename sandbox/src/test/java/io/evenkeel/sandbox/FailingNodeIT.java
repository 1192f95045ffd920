package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.CountedCommands;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.NodeJava;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One bad node does not sink a job. */
@EndToEnd
@Tag("long")
class FailingNodeIT {
  @Test
  void everyCommandRunsOnceThoughOneNodesScratchIsUnusable(TestCluster cluster) throws IOException {
    CountedCommands commands = new CountedCommands(cluster.shell(), 40, "sleep 0.3");
    NodeJava java = new NodeJava(cluster.shell()).breakScratchOnOneNode();

    // A node has room for only two of these workers.
    Outcome outcome =
        cluster
            .evenkeel("run", commands.taskFile(), "--workers", 4, "--worker-memory", "3g", "--json")
            .with("--java-home", java.home())
            .run();

    assertThat(outcome.assertSuccess().json().get("retries").asInt()).isPositive();
    commands.assertEachRanOnce();
  }
}
