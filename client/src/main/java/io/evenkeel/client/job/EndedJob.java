package io.evenkeel.client.job;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.FailedItem;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.transfer.export.fetch.DataClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job that had nothing to do, and so has no master. */
record EndedJob(JobStatus status) implements RunningJob {
  /** It has ended just now, after {@code elapsed}, and its id is empty. */
  static EndedJob of(
      String description,
      String policy,
      Duration elapsed,
      Map<String, Long> statistics,
      @Nullable Failure failure,
      List<FailedItem> failedItems) {
    return new EndedJob(
        new JobStatus(
            /* id= */ "",
            description,
            policy,
            failure == null ? JobState.SUCCEEDED : JobState.FAILED,
            /* progress= */ failure == null ? 1 : 0,
            System.currentTimeMillis() - elapsed.toMillis(),
            elapsed.toMillis() / 1000.0,
            /* secondsLeft= */ null,
            /* migrations= */ 0,
            /* retries= */ 0,
            statistics,
            /* workers= */ List.of(),
            failure,
            /* cleanUpWarning= */ null,
            /* warnings= */ List.of(),
            failedItems));
  }

  @Override
  public String id() {
    return status.id();
  }

  @Override
  public JobStatus watch() {
    return status;
  }

  @Override
  public JobHistory history() {
    return JobHistory.empty();
  }

  @Override
  public JobStatus cancel() {
    return status;
  }

  @Override
  public LeaseResponse heartbeat(LeaseRequest request) {
    return new LeaseResponse(request.epoch(), List.of(), false);
  }

  @Override
  public DataClient openDataClient() {
    throw new IllegalStateException("An ended job sends no data");
  }
}
