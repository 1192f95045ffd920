package io.evenkeel.appmaster.history;

import io.evenkeel.common.job.Phase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every attempt of a job, by worker. Beyond a bound, short neighbours merge into one span. */
final class Timeline {
  static final int MAX_SPANS = 6000;
  private static final int MIN_SPANS_PER_LANE = 8;

  private final Map<String, List<TimelineEntry>> spansByWorker = new HashMap<>();
  private int count;

  /** Neighbours that fit within this time have been merged. */
  private double grain;

  void add(String worker, TimelineEntry span) {
    spansByWorker.computeIfAbsent(worker, id -> new ArrayList<>()).add(span);
    int most = Math.max(MAX_SPANS, MIN_SPANS_PER_LANE * spansByWorker.size());
    if (++count > most) {
      grain = Math.max(grain, (double) span.end() / most);
      do {
        count = spansByWorker.values().stream().mapToInt(this::coarsen).sum();
        grain = Math.max(Float.MIN_NORMAL, grain * (count > most * 3 / 4 ? 1.5 : 1));
      } while (count > most * 3 / 4);
    }
  }

  /** In the order in which they ended. */
  List<TimelineEntry> of(String worker) {
    return spansByWorker.getOrDefault(worker, List.of());
  }

  private int coarsen(List<TimelineEntry> spans) {
    int last = 0;
    for (TimelineEntry next : spans.subList(1, spans.size())) {
      TimelineEntry previous = spans.get(last);
      if (next.end() - Math.min(previous.start(), next.start()) <= grain) {
        spans.set(last, merged(previous, next));
      } else {
        spans.set(++last, next);
      }
    }
    spans.subList(last + 1, spans.size()).clear();
    return spans.size();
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
