package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.SchedulerView;
import io.evenkeel.appmaster.status.FailedItemQuota;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The jobs that clients can ask about: those that are running, and the latest that ended. */
final class JobTable {
  /** A transfer cannot go on without its client, which calls every second. */
  private static final double TRANSFER_CLIENT_SECONDS = 60;

  static final class TrackedJob {
    volatile CompletableFuture<JobStatus> ending;
    private JobStatus lastSeen;
    private boolean collected;
    private boolean inQuota;
    private @Nullable JobSubmission awaitingClient;
    private double lastCallAt;

    private TrackedJob(JobStatus status, CompletableFuture<JobStatus> ending) {
      this.lastSeen = status;
      this.ending = ending;
      var unused = ending.thenRun(() -> awaitingClient = null);
    }

    /** While the job is being cleaned up, this is the last status that the scheduler gave. */
    JobStatus status(SchedulerView view) {
      lastSeen = ending.isDone() ? ending.join() : view.job(lastSeen.id()).orElse(lastSeen);
      return lastSeen;
    }

    /** The status for the job's own client. */
    JobStatus collect(SchedulerView view) {
      collected = status(view).state().hasEnded();
      return lastSeen;
    }

    private void dropFailedItems() {
      lastSeen = ending.join().withoutFailedItems();
      ending = CompletableFuture.completedFuture(lastSeen);
    }
  }

  private final Map<String, TrackedJob> entries = new LinkedHashMap<>();
  private final FailedItemQuota failedItems = new FailedItemQuota();

  void add(JobStatus status, CompletableFuture<JobStatus> ending) {
    entries.put(status.id(), new TrackedJob(status, ending));
    long surplus = entries.size() - running() - JournalState.ENDED_JOBS_KEPT;
    if (surplus > 0) {
      entries.values().stream()
          .filter(entry -> entry.ending.isDone())
          .map(entry -> entry.ending.join())
          .sorted(
              Comparator.comparingDouble(job -> job.startedEpochMillis() / 1000.0 + job.seconds()))
          .limit(surplus)
          .forEach(endedFirst -> entries.remove(endedFirst.id()));
    }
  }

  /** Starts the timeout on a running job's client. */
  void expectClient(JobSubmission job, double now) {
    get(job.id()).awaitingClient = job;
    onClientCall(job.id(), now);
  }

  void onClientCall(String id, double now) {
    if (has(id)) {
      get(id).lastCallAt = now;
    }
  }

  /** Fails, once, each job whose client has been silent for too long. */
  void failAbandoned(Scheduler scheduler, double now) {
    for (TrackedJob entry : entries.values()) {
      JobSubmission job = entry.awaitingClient;
      if (job == null) {
        continue;
      }
      boolean transfer = job.request().usesTransferSlots();
      double limit = transfer ? TRANSFER_CLIENT_SECONDS : job.clientSeconds();
      if (limit > 0 && now - entry.lastCallAt > limit) {
        entry.awaitingClient = null;
        String remedy =
            transfer
                ? "Run the same command to continue."
                : "With --detach a job needs no client. See " + Settings.CLIENT_TIMEOUT.key() + ".";
        String cause = "The job's client was silent for " + Quantities.seconds(limit) + ". ";
        scheduler.abort(job.id(), JobState.FAILED, Failure.fatal(cause + remedy));
      }
    }
  }

  /** Makes room for the failed items of the jobs that have ended since the last call. */
  void limitFailedItems() {
    for (TrackedJob entry : entries.values()) {
      if (!entry.inQuota && entry.ending.isDone()) {
        entry.inQuota = true;
        failedItems.add(entry.ending.join()).stream()
            .map(entries::get)
            .filter(evicted -> evicted != null && evicted.inQuota)
            .forEach(TrackedJob::dropFailedItems);
      }
    }
  }

  boolean has(String id) {
    return entries.containsKey(id);
  }

  TrackedJob get(String id) {
    TrackedJob entry = entries.get(id);
    if (entry == null) {
      throw new BadInputException(
          "This application has no job " + id + ". `status --app ID` lists its jobs.");
    }
    return entry;
  }

  long running() {
    return entries.values().stream().filter(entry -> !entry.ending.isDone()).count();
  }

  /** Completes when every job has ended. */
  CompletableFuture<Void> abortAll(Scheduler scheduler, JobState ending, Failure reason) {
    entries.keySet().forEach(id -> scheduler.abort(id, ending, reason));
    return CompletableFuture.allOf(
        entries.values().stream().map(entry -> entry.ending).toArray(CompletableFuture<?>[]::new));
  }

  /** With the histories of the endings that no client has had, and of the latest job. */
  ApplicationOutcome outcome(SchedulerView view, @Nullable Failure failure) {
    limitFailedItems();
    Map<String, JobHistory> histories = new HashMap<>();
    for (Iterator<String> ids = entries.keySet().iterator(); ids.hasNext(); ) {
      String id = ids.next();
      // The latest job's client may be asking for its report now.
      if (!get(id).collected || !ids.hasNext()) {
        histories.put(id, view.history(id));
      }
    }
    return new ApplicationOutcome(statuses(view), histories, failure);
  }

  boolean allCollected() {
    return entries.values().stream().allMatch(entry -> entry.collected);
  }

  List<JobStatus> statuses(SchedulerView view) {
    return entries.values().stream().map(entry -> entry.status(view)).toList();
  }
}
