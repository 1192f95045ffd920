package io.evenkeel.appmaster.history;

import io.evenkeel.common.job.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every attempt of a job, by worker. Beyond a bound, short neighbours merge into one entry. */
final class TimelineRecorder {
  static final int MAX_ENTRIES = 6000;
  private static final int MIN_ENTRIES_PER_WORKER = 8;

  private final Map<String, List<TimelineEntry>> entriesByWorker = new HashMap<>();
  private int count;

  /** Neighbours that fit within this time have been merged. */
  private double resolution;

  void add(String worker, TimelineEntry entry) {
    entriesByWorker.computeIfAbsent(worker, id -> new ArrayList<>()).add(entry);
    int max = Math.max(MAX_ENTRIES, MIN_ENTRIES_PER_WORKER * entriesByWorker.size());
    if (++count > max) {
      resolution = Math.max(resolution, (double) entry.end() / max);
      do {
        count = entriesByWorker.values().stream().mapToInt(this::coarsen).sum();
        resolution = Math.max(Float.MIN_NORMAL, resolution * (count > max * 3 / 4 ? 1.5 : 1));
      } while (count > max * 3 / 4);
    }
  }

  /** In the order in which they ended. */
  List<TimelineEntry> of(String worker) {
    return entriesByWorker.getOrDefault(worker, List.of());
  }

  private int coarsen(List<TimelineEntry> entries) {
    int last = 0;
    for (TimelineEntry next : entries.subList(1, entries.size())) {
      TimelineEntry previous = entries.get(last);
      if (next.end() - Math.min(previous.start(), next.start()) <= resolution) {
        entries.set(last, merged(previous, next));
      } else {
        entries.set(++last, next);
      }
    }
    entries.subList(last + 1, entries.size()).clear();
    return entries.size();
  }

  private static TimelineEntry merged(TimelineEntry first, TimelineEntry second) {
    Phase phase = first.phases().get(0).phase() == Phase.SENDING ? Phase.SENDING : Phase.COMPUTING;
    return new TimelineEntry(
        Math.min(first.start(), second.start()),
        Math.max(first.end(), second.end()),
        first.task(),
        TimelineEntry.Outcome.MERGED,
        first.attempts() + second.attempts(),
        first.failures() + second.failures(),
        first.retries() + second.retries(),
        first.backups() + second.backups(),
        List.of(new Phase.Change(phase, 0)),
        first.error() != null ? first.error() : second.error());
  }
}
