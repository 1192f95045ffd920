package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.schedule.SchedulerView;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.BadInputException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The jobs that clients can ask about: those that are running, and the latest that ended. */
final class JobTable {
  static final class Entry {
    final CompletableFuture<JobStatus> ending;
    private JobStatus lastSeen;
    private boolean collected;

    private Entry(JobStatus status, CompletableFuture<JobStatus> ending) {
      this.lastSeen = status;
      this.ending = ending;
    }

    /** While the job is being cleaned up, this is the last status that the scheduler gave. */
    JobStatus status(SchedulerView overview) {
      lastSeen = ending.isDone() ? ending.join() : overview.job(lastSeen.id()).orElse(lastSeen);
      return lastSeen;
    }

    /** The status for the job's own client. */
    JobStatus collect(SchedulerView overview) {
      collected = status(overview).state().hasEnded();
      return lastSeen;
    }
  }

  private final Map<String, Entry> entries = new LinkedHashMap<>();

  void add(JobStatus status, CompletableFuture<JobStatus> ending) {
    entries.put(status.id(), new Entry(status, ending));
    long surplus = entries.size() - running() - JournalState.ENDED_JOBS_KEPT;
    for (Iterator<Entry> oldest = entries.values().iterator(); surplus > 0; ) {
      if (oldest.next().ending.isDone()) {
        oldest.remove();
        surplus--;
      }
    }
  }

  boolean has(String id) {
    return entries.containsKey(id);
  }

  Entry get(String id) {
    Entry entry = entries.get(id);
    if (entry == null) {
      throw new BadInputException(
          "This application has no job " + id + ". `status --app ID` lists its jobs.");
    }
    return entry;
  }

  List<String> ids() {
    return List.copyOf(entries.keySet());
  }

  long running() {
    return entries.values().stream().filter(entry -> !entry.ending.isDone()).count();
  }

  /** The jobs whose endings no client has had, and the latest, whose client may be asking now. */
  List<String> awaited() {
    List<String> ids = ids();
    return ids.stream()
        .filter(id -> !get(id).collected || id.equals(ids.get(ids.size() - 1)))
        .toList();
  }

  boolean allCollected() {
    return entries.values().stream().allMatch(entry -> entry.collected);
  }

  List<JobStatus> statuses(SchedulerView overview) {
    return entries.values().stream().map(entry -> entry.status(overview)).toList();
  }
}
