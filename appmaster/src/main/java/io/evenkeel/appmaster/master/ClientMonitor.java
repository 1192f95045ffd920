package io.evenkeel.appmaster.master;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;

/** Ends the jobs whose clients have vanished. Only the event loop calls it. */
final class ClientMonitor {
  /** A transfer cannot go on without its client, which calls every second. */
  private static final double TRANSFER_SECONDS = 60;

  private record Patience(double seconds, String remedy) {}

  private final Scheduler scheduler;
  private final DoubleSupplier clockSeconds;
  private final Map<String, Patience> patience = new HashMap<>();
  private final Map<String, Double> heardAt = new HashMap<>();

  ClientMonitor(Scheduler scheduler, DoubleSupplier clockSeconds) {
    this.scheduler = scheduler;
    this.clockSeconds = clockSeconds;
  }

  void expectClientOf(JobSubmission job) {
    Patience limit =
        job.request().usesTransferSlots()
            ? new Patience(TRANSFER_SECONDS, "Run the same command to continue.")
            : new Patience(
                job.clientSeconds(),
                "With --detach a job needs no client. See " + Settings.CLIENT_TIMEOUT.key() + ".");
    if (limit.seconds() > 0) {
      patience.put(job.id(), limit);
      hear(job.id());
    }
  }

  void hear(String jobId) {
    if (patience.containsKey(jobId)) {
      heardAt.put(jobId, clockSeconds.getAsDouble());
    }
  }

  void forget(String jobId) {
    patience.remove(jobId);
    heardAt.remove(jobId);
  }

  void endAbandonedJobs() {
    Map.copyOf(patience)
        .forEach(
            (id, limit) -> {
              if (clockSeconds.getAsDouble() - requireNonNull(heardAt.get(id)) > limit.seconds()) {
                forget(id);
                String silence = Quantities.seconds(limit.seconds());
                scheduler.abort(
                    id,
                    JobState.FAILED,
                    Failure.fatal(
                        "The job's client was silent for " + silence + ". " + limit.remedy()));
              }
            });
  }
}
