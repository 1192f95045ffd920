package io.evenkeel.client.toy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.ClientListener;
import io.evenkeel.client.job.JobExecutionException;
import io.evenkeel.client.job.SubmittedJob;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** The library runs a kind of job that only this test's services file names. */
class ToyJobTest {
  private static final JobRequest ENDLESS = new ToyJobType.Request(1_000_000, 10);

  @Test
  void runsOnEveryWorker() throws IOException {
    try (ClusterClient client = client()) {
      JobStatus status =
          client.submit(new ToyJobType.Request(1000, 1)).await().requireSuccess().status();

      assertThat(status.statistics()).containsEntry("sum", 999L * 1000 * 1999 / 6);
      assertThat(status.workers()).hasSize(2).allMatch(worker -> worker.tasks() > 0);
    }
  }

  @Test
  void itsRequestAndWorkTravelAsJson() throws IOException {
    Work work = new ToyJobType.Squares(7);

    assertThat(Json.read(Json.write(ENDLESS), JobRequest.class)).isEqualTo(ENDLESS);
    assertThat(Json.read(Json.write(work), Work.class)).isEqualTo(work);
  }

  @Test
  void isCancelledThroughItsHandle() throws IOException {
    try (ClusterClient client = client()) {
      SubmittedJob job = client.submit(ENDLESS);
      assertThat(job.status().state().hasEnded()).isFalse();

      assertThat(job.cancel().state()).isEqualTo(JobState.CANCELLED);
      assertThatThrownBy(job.await()::requireSuccess)
          .isInstanceOf(JobExecutionException.class)
          .hasMessage("The job was cancelled.");
    }
  }

  @Test
  void isCancelledWhenTheWaitingThreadIsInterrupted() throws IOException {
    try (ClusterClient client = client()) {
      SubmittedJob job = client.submit(ENDLESS);
      Thread.currentThread().interrupt();

      assertThat(job.await().status().state()).isEqualTo(JobState.CANCELLED);
    }
  }

  private static ClusterClient client() {
    Configuration configuration = new Configuration(false);
    configuration.setInt(Settings.WORKERS.key(), 2);
    return ClusterClient.local(
        new ClientContext(configuration, new ClientListener() {}, Thread::interrupted));
  }
}
