package io.evenkeel.appmaster.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.balance.WorkerLoad;
import io.evenkeel.appmaster.history.ResultMap.Piece;
import io.evenkeel.appmaster.status.WorkerCounters;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one job's history in bounded memory. It takes times from the scheduler's clock, and puts
 * back the pauses that this leaves out, so that they agree with the job's duration.
 */
public final class HistoryRecorder {
  static final int MAX_MIGRATIONS = 1000;
  private static final int MAX_LABEL_LENGTH = 400;
  private static final int MAX_ERROR_LENGTH = 200;
  private static final int MAX_PAUSES = 1000;
  private static final int MAX_RECENT_FAILURES = 256;

  private static final class WorkerEntry {
    final String id;
    final String host;
    final @Nullable String log;
    float load;
    @Nullable Float speed;
    @Nullable Float left;

    WorkerEntry(String id, String host, @Nullable String log) {
      this.id = id;
      this.host = host;
      this.log = log;
    }
  }

  private final double origin;
  private final float since;
  private final Map<String, WorkerEntry> byId = new LinkedHashMap<>();
  private final TimelineRecorder timeline = new TimelineRecorder();
  private final BalanceSampler sampler = new BalanceSampler();
  private final Map<String, ResultMapRecorder> maps = new LinkedHashMap<>();
  private final Deque<Migration> migrations = new ArrayDeque<>();
  private final Deque<AttemptRecord> failures = new ArrayDeque<>();
  private final List<JobHistory.Gap> gaps = new ArrayList<>();

  /** By the time on the scheduler's clock, the length of all pauses until then. */
  private final NavigableMap<Double, Double> paused = new TreeMap<>();

  private long migrationsOmitted;
  private boolean awaitsFirstWorker;

  /** {@code origin} is when the job was planned, perhaps by an earlier master. */
  public HistoryRecorder(double origin, double now) {
    this.origin = origin;
    this.since = time(now);
  }

  /**
   * Continues an earlier master's history, before any worker has joined. Its workers count as
   * having left until they do. Its maps are needed only where results are not replayed.
   */
  public void restore(JobHistory earlier, boolean withMaps) {
    for (JobHistory.Gap gap : earlier.gaps()) {
      gaps.add(gap.to() == null ? new JobHistory.Gap(Math.min(gap.from(), since), since) : gap);
      awaitsFirstWorker = gap.to() == null;
    }
    for (WorkerTimeline stored : earlier.timelines()) {
      WorkerEntry known = new WorkerEntry(stored.worker(), stored.host(), stored.log());
      known.speed = stored.speed();
      known.left = requireNonNullElse(stored.left(), since);
      byId.put(known.id, known);
      stored.entries().forEach(entry -> timeline.add(known.id, entry));
    }
    earlier.samples().forEach(sampler::add);
    migrations.addAll(earlier.migrations());
    migrationsOmitted = earlier.migrationsOmitted();
    if (withMaps) {
      for (ResultMap stored : earlier.maps()) {
        ResultMapRecorder map = map(stored.title(), stored.unit(), stored.extent());
        stored.pieces().stream().filter(Piece::done).forEach(map::add);
      }
    }
  }

  /** {@code speed} is null unless earlier work has shown it. */
  public void joined(WorkerIdentity worker, @Nullable Double speed, double now) {
    if (awaitsFirstWorker) {
      // Until now this master has not seen what the workers were doing either.
      awaitsFirstWorker = false;
      JobHistory.Gap last = gaps.remove(gaps.size() - 1);
      gaps.add(new JobHistory.Gap(last.from(), Math.max(since, time(now))));
    }
    WorkerEntry known =
        byId.computeIfAbsent(worker.id(), id -> new WorkerEntry(id, worker.host(), worker.log()));
    known.left = null;
    if (speed != null) {
      known.speed = speed.floatValue();
    }
  }

  public void left(String worker, double now) {
    WorkerEntry known = byId.get(worker);
    if (known != null) {
      known.left = time(now);
      known.load = 0;
    }
  }

  /** The scheduler's clock stood still for this long, just before now. */
  public void paused(double seconds, double now) {
    paused.put(now, pausedUntil(now) + seconds);
    if (paused.size() > MAX_PAUSES) {
      paused.pollFirstEntry();
    }
  }

  public boolean isSampleDue(double now) {
    return sampler.isDue(time(now));
  }

  public void sample(List<? extends WorkerLoad> workers, long migrated, double now) {
    double[] loads = new double[workers.size()];
    for (int i = 0; i < loads.length; i++) {
      WorkerLoad worker = workers.get(i);
      WorkerEntry known = requireNonNull(byId.get(worker.id()));
      loads[i] = worker.work() / worker.speed();
      known.load = (float) loads[i];
      if (loads[i] > 0 || known.speed != null) {
        known.speed = (float) worker.speed();
      }
    }
    Entropy entropy = Entropy.of(loads);
    sampler.add(
        new BalanceSample(
            time(now),
            loads.length,
            (float) entropy.shannon(),
            (float) entropy.evenness(),
            (float) entropy.efficiency(),
            migrated));
  }

  public void ended(AttemptRecord attempt) {
    timeline.add(attempt.worker(), entry(attempt));

    if (attempt.outcome().isFailure()) {
      failures.add(attempt);
      if (failures.size() > MAX_RECENT_FAILURES) {
        failures.remove();
      }
    }
  }

  /** {@code error} is set for a result that is accepted but reports a failure. */
  public void accepted(Task task, WorkerIdentity worker, @Nullable String error) {
    place(task, worker.id(), true, error, ResultMapRecorder::add);
  }

  public void migrated(Task task, String from, String to, Migration.Reason reason, double now) {
    migrations.add(new Migration(time(now), label(task), from, to, reason));
    if (migrations.size() > MAX_MIGRATIONS) {
      migrations.remove();
      migrationsOmitted++;
    }
  }

  /** The history so far, with the attempts that are running now and so are not in the totals. */
  public JobHistory history(
      OptionalDouble threshold,
      List<WorkerStatus> workers,
      List<WorkerCounters> totals,
      List<AttemptRecord> running) {
    Map<String, Double> busy =
        totals.stream().collect(Collectors.toMap(WorkerCounters::id, WorkerCounters::busySeconds));
    Map<String, List<AttemptRecord>> byWorker =
        running.stream().collect(Collectors.groupingBy(AttemptRecord::worker));
    return new JobHistory(
        threshold.isPresent() ? threshold.getAsDouble() : null,
        since,
        gaps,
        workers,
        sampler.all(),
        byId.values().stream()
            .map(
                known ->
                    timelineOf(
                        known,
                        busy.getOrDefault(known.id, 0.0),
                        byWorker.getOrDefault(known.id, List.of())))
            .toList(),
        List.copyOf(migrations),
        migrationsOmitted,
        maps(running));
  }

  private WorkerTimeline timelineOf(
      WorkerEntry known, double busySeconds, List<AttemptRecord> running) {
    return new WorkerTimeline(
        known.id,
        known.host,
        known.log,
        known.load,
        (float) (busySeconds + running.stream().mapToDouble(AttemptRecord::busySeconds).sum()),
        known.speed,
        known.left,
        Stream.concat(timeline.of(known.id).stream(), running.stream().map(this::entry)).toList());
  }

  private List<ResultMap> maps(List<AttemptRecord> running) {
    Map<ResultMapRecorder, List<Piece>> underWay = new HashMap<>();
    BiConsumer<ResultMapRecorder, Piece> collect =
        (map, piece) -> underWay.computeIfAbsent(map, key -> new ArrayList<>()).add(piece);
    running.forEach(attempt -> place(attempt.task(), attempt.worker(), false, null, collect));
    return maps.values().stream()
        .map(map -> map.map(underWay.getOrDefault(map, List.of())))
        .toList();
  }

  /** Passes on the task's piece and the map that it lies on, if it has one. */
  private void place(
      Task task,
      String worker,
      boolean done,
      @Nullable String error,
      BiConsumer<ResultMapRecorder, Piece> to) {
    ResultRegion region = task.stage().work().region(task.range()).orElse(null);
    if (region != null) {
      Range range = region.range();
      String cause = error == null ? null : shortened(error, MAX_ERROR_LENGTH);
      to.accept(
          map(region.title(), region.unit(), region.extent()),
          new Piece(
              range.from(),
              range.to(),
              region.columns(),
              worker,
              label(task),
              1,
              false,
              done,
              cause));
    }
  }

  private ResultMapRecorder map(String title, ResultRegion.Unit unit, long extent) {
    ResultMapRecorder map = maps.computeIfAbsent(title, key -> new ResultMapRecorder(title, unit));
    map.extendTo(extent);
    return map;
  }

  private TimelineEntry entry(AttemptRecord attempt) {
    String error = attempt.error();
    return new TimelineEntry(
        Math.max(0, time(attempt.start())),
        time(attempt.end()),
        label(attempt.task()),
        attempt.outcome(),
        1,
        attempt.outcome().isFailure() ? 1 : 0,
        attempt.retries() + (isRetry(attempt) ? 1 : 0),
        attempt.speculative() ? 1 : 0,
        attempt.phases(),
        error == null ? null : shortened(error, MAX_ERROR_LENGTH));
  }

  private boolean isRetry(AttemptRecord attempt) {
    Task task = attempt.task();
    for (AttemptRecord failure : failures) {
      if (failure.task().range().overlaps(task.range())
          && failure.task().stage().name().equals(task.stage().name())
          && failure.end() <= attempt.start()) {
        return true;
      }
    }
    return false;
  }

  private float time(double clock) {
    return (float) (clock - origin + pausedUntil(clock));
  }

  private double pausedUntil(double clock) {
    Map.Entry<Double, Double> last = paused.floorEntry(clock);
    return last == null ? 0 : last.getValue();
  }

  private static String label(Task task) {
    return shortened(
        task.stage().work().describe(task.range()).orElseGet(task::id), MAX_LABEL_LENGTH);
  }

  /** Keeps users' text to a length that a history can afford many of. Its ends say the most. */
  private static String shortened(String text, int maxLength) {
    if (text.length() <= maxLength) {
      return text;
    }
    int head = maxLength / 2;
    int tail = text.length() - maxLength / 2;
    return text.substring(0, Character.isLowSurrogate(text.charAt(head)) ? head - 1 : head)
        + "…"
        + text.substring(Character.isLowSurrogate(text.charAt(tail)) ? tail + 1 : tail);
  }
}
