package io.evenkeel.client.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitTimeoutTest {
  @Test
  void theLimitHoldsWhileTheResourceManagerIsAway(@TempDir Path root) throws IOException {
    String id = RecordedApplication.STANDING;
    try (var application = new RecordedApplication(new Fixtures(root), root, id)) {
      application.loseMasterAndResourceManager();

      Evenkeel wait =
          application.run(
              "wait",
              id + "/" + RecordedApplication.SUCCEEDED_JOB,
              "--timeout=100ms",
              "-Dyarn.resourcemanager.connect.max-wait.ms=1");

      assertThat(wait.exits(124).json().get("status").asText()).isEqualTo("unfinished");
    }
  }
}
