package io.evenkeel.appmaster.journal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.status.FailedItemQuota;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.json.PackedList;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a journal's entries add up to: the running jobs, and the latest that ended. */
public final class JournalState {
  private static final Logger LOG = LoggerFactory.getLogger(JournalState.class);

  /** How many ended jobs an application remembers. */
  public static final int ENDED_JOBS_KEPT = 100;

  /** One job's entries. */
  public static final class RecordedJob {
    private final JournalEntry.Submitted submitted;
    private List<CompletedTask> completions = new PackedList<>(CompletedTask[].class);
    private boolean committing;
    private @Nullable JobStatus ending;

    private RecordedJob(JournalEntry.Submitted submitted) {
      this.submitted = submitted;
    }

    public JournalEntry.Submitted submitted() {
      return submitted;
    }

    public Optional<JobStatus> ending() {
      return Optional.ofNullable(ending);
    }

    /** Empty if the job has ended and was cleaned up, since its request's file goes last. */
    public Optional<JobRequest> loadRequest(LargeRequestStore files) throws IOException {
      try {
        return Optional.of(files.load(submitted.job().request()));
      } catch (FileNotFoundException e) {
        if (ending == null) {
          throw e;
        }
        return Optional.empty();
      }
    }

    public RecoveredState recoveredState(long nowEpochMillis) {
      double seconds = Math.max(0, nowEpochMillis - submitted.epochMillis()) / 1000.0;
      return new RecoveredState(seconds, completions, committing);
    }

    /** Gives a new plan of the job its results, outside any scheduler. */
    public void replayInto(Job job) {
      job.firstTasks();
      completions.forEach(completion -> job.onAccepted(completion.accepted()));
    }

    /** The same for a clean-up, which may publish results and must go on whatever they are. */
    public void replayForCleanUp(Job job) {
      try {
        if (!completions.isEmpty()) {
          replayInto(job);
        }
      } catch (RuntimeException | Error e) {
        LOG.warn("Cannot replay the results of {}", submitted.job().id(), e);
      }
    }

    private void add(CompletedTask completion) {
      boolean repeated =
          !completions.isEmpty() && completions.get(completions.size() - 1).equals(completion);
      if (ending == null && !repeated) {
        completions.add(completion);
      }
    }

    private Stream<JournalEntry> entriesBeforeEnding() {
      String id = submitted.job().id();
      Stream<JournalEntry> last =
          committing && ending == null
              ? Stream.of(new JournalEntry.Committing(id))
              : Stream.empty();
      Stream<JournalEntry> results =
          completions.stream().map(done -> new JournalEntry.Completed(id, done));
      return Stream.concat(Stream.concat(Stream.of(submitted), results), last);
    }
  }

  private final Map<String, RecordedJob> jobs = new LinkedHashMap<>();
  private final Deque<String> ended = new ArrayDeque<>();
  private final FailedItemQuota failedItems = new FailedItemQuota();
  private OptionalInt workers = OptionalInt.empty();

  public List<RecordedJob> jobs() {
    return List.copyOf(jobs.values());
  }

  /** The number of workers that the owner last asked for. */
  public OptionalInt workers() {
    return workers;
  }

  void add(JournalEntry entry) {
    if (entry instanceof JournalEntry.Submitted submitted) {
      jobs.put(submitted.job().id(), new RecordedJob(submitted));
    } else if (entry instanceof JournalEntry.Completed completed) {
      job(completed.jobId()).add(completed.completion());
    } else if (entry instanceof JournalEntry.Committing committing) {
      job(committing.jobId()).committing = true;
    } else if (entry instanceof JournalEntry.Ended end) {
      RecordedJob job = jobs.get(end.status().id());
      if (job == null || job.ending != null) {
        // A retry, which may even come after the job has been forgotten.
        return;
      }
      job.ending = end.status();
      // Any other ending leaves results that only the job's clean-up publishes.
      if (end.status().state() == JobState.SUCCEEDED) {
        job.completions = List.of();
      }
      ended.add(end.status().id());
      failedItems.add(end.status()).forEach(this::dropFailedItems);
      if (ended.size() > ENDED_JOBS_KEPT) {
        jobs.remove(ended.remove());
      }
    } else if (entry instanceof JournalEntry.Scaled scaled) {
      workers = OptionalInt.of(scaled.workers());
    }
  }

  /** Drops the results of a job that has been cleaned up. */
  void forgetResults(String id) {
    RecordedJob job = jobs.get(id);
    if (job != null && job.ending != null) {
      job.completions = List.of();
    }
  }

  /** The fewest entries that add up to the same. They may be too many to hold at once. */
  Stream<JournalEntry> entries() {
    Stream<JournalEntry> scale = workers.stream().mapToObj(JournalEntry.Scaled::new);
    // In their own order, since the job that ended first is the first to be forgotten.
    Stream<JournalEntry> endings =
        ended.stream().map(id -> new JournalEntry.Ended(job(id).ending().orElseThrow()));
    return Stream.concat(
        Stream.concat(scale, jobs.values().stream().flatMap(RecordedJob::entriesBeforeEnding)),
        endings);
  }

  private void dropFailedItems(String id) {
    RecordedJob job = jobs.get(id);
    if (job != null && job.ending != null) {
      job.ending = job.ending.withoutFailedItems();
    }
  }

  private RecordedJob job(String id) {
    return requireNonNull(jobs.get(id), () -> "The journal has no submission of " + id);
  }
}
