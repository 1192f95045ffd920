package io.evenkeel.appmaster.journal;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.JobRequest;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a journal's entries add up to: the running jobs, and the latest that ended. */
public final class JournalState {
  /** How many ended jobs an application remembers. */
  public static final int ENDED_JOBS_KEPT = 100;

  /** One job's entries. */
  public static final class RecordedJob {
    private final JournalEntry.Submitted submitted;
    private final List<CompletedTask> completions = new ArrayList<>();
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
  }

  private final Map<String, RecordedJob> jobs = new LinkedHashMap<>();
  private final Deque<String> ended = new ArrayDeque<>();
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
      List<CompletedTask> completions = job(completed.jobId()).completions;
      if (completions.isEmpty()
          || !completions.get(completions.size() - 1).equals(completed.completion())) {
        completions.add(completed.completion());
      }
    } else if (entry instanceof JournalEntry.Committing committing) {
      job(committing.jobId()).committing = true;
    } else if (entry instanceof JournalEntry.Ended end) {
      RecordedJob job = jobs.get(end.status().id());
      if (job == null || job.ending != null) {
        // A retry, which may even come after the job has been forgotten.
        return;
      }
      job.ending = end.status();
      job.completions.clear();
      ended.add(end.status().id());
      if (ended.size() > ENDED_JOBS_KEPT) {
        jobs.remove(ended.remove());
      }
    } else if (entry instanceof JournalEntry.Scaled scaled) {
      workers = OptionalInt.of(scaled.workers());
    }
  }

  /** The fewest entries that add up to the same. */
  List<JournalEntry> entries() {
    List<JournalEntry> entries = new ArrayList<>();
    workers.ifPresent(count -> entries.add(new JournalEntry.Scaled(count)));
    jobs.forEach(
        (id, job) -> {
          entries.add(job.submitted);
          job.completions.forEach(done -> entries.add(new JournalEntry.Completed(id, done)));
          if (job.ending != null) {
            entries.add(new JournalEntry.Ended(job.ending));
          } else if (job.committing) {
            entries.add(new JournalEntry.Committing(id));
          }
        });
    return entries;
  }

  private RecordedJob job(String id) {
    return requireNonNull(jobs.get(id), () -> "The journal has no submission of " + id);
  }
}
