package io.evenkeel.appmaster.history;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.balance.WorkerLoad;
import io.evenkeel.appmaster.status.WorkerStatus;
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
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes one job's history in bounded memory. It takes times from the scheduler's clock. */
public final class HistoryRecorder {
  static final int MAX_MIGRATIONS = 1000;
  private static final int MAX_FAILURES_AWAITING_RETRY = 256;

  private static final class WorkerEntry {
    final WorkerIdentity identity;
    float load;
    double busySeconds;
    @Nullable Float speed;
    @Nullable Float left;

    WorkerEntry(WorkerIdentity identity) {
      this.identity = identity;
    }
  }

  private final double origin;
  private final float since;
  private final Map<String, WorkerEntry> byId = new LinkedHashMap<>();
  private final Timeline timeline = new Timeline();
  private final Samples samples = new Samples();
  private final Map<String, ResultMapRecorder> maps = new LinkedHashMap<>();
  private final Deque<Migration> migrations = new ArrayDeque<>();
  private final Deque<AttemptRun> failures = new ArrayDeque<>();
  private long migrationsOmitted;

  /** {@code origin} is when the job was planned, perhaps by an earlier master. */
  public HistoryRecorder(double origin, double now) {
    this.origin = origin;
    this.since = time(now);
  }

  public void joined(WorkerIdentity worker) {
    byId.putIfAbsent(worker.id(), new WorkerEntry(worker));
  }

  public void left(String worker, double now) {
    WorkerEntry known = byId.get(worker);
    if (known != null) {
      known.left = time(now);
      known.load = 0;
    }
  }

  public boolean isSampleDue(double now) {
    return samples.isDue(time(now));
  }

  public void sample(List<? extends WorkerLoad> workers, long migrated, double now) {
    double[] loads = new double[workers.size()];
    for (int i = 0; i < loads.length; i++) {
      WorkerLoad worker = workers.get(i);
      WorkerEntry known = requireNonNull(byId.get(worker.id()));
      loads[i] = worker.work() / worker.speed();
      known.load = (float) loads[i];
      if (loads[i] > 0) {
        known.speed = (float) worker.speed();
      }
    }
    Entropy entropy = Entropy.of(loads);
    samples.add(
        new Sample(
            time(now),
            loads.length,
            (float) entropy.shannon(),
            (float) entropy.evenness(),
            (float) entropy.efficiency(),
            migrated));
  }

  public void ended(AttemptRun run) {
    timeline.add(run.worker(), entry(run));
    WorkerEntry known = byId.get(run.worker());
    if (known != null) {
      known.busySeconds += run.busySeconds();
    }
    if (run.outcome().isFailure()) {
      failures.add(run);
      if (failures.size() > MAX_FAILURES_AWAITING_RETRY) {
        failures.remove();
      }
    }
  }

  public void accepted(Task task, WorkerIdentity worker) {
    regionOf(task)
        .ifPresent(
            region -> mapOf(region).add(ResultMapRecorder.piece(region, task, worker.id(), true)));
  }

  public void migrated(Task task, String from, String to, Migration.Reason reason, double now) {
    migrations.add(new Migration(time(now), TaskLabels.of(task), from, to, reason));
    if (migrations.size() > MAX_MIGRATIONS) {
      migrations.remove();
      migrationsOmitted++;
    }
  }

  /** The history so far, with the attempts that are running now. */
  public JobHistory history(
      OptionalDouble threshold, List<WorkerStatus> workers, List<AttemptRun> running) {
    Map<String, List<AttemptRun>> byWorker =
        running.stream().collect(Collectors.groupingBy(AttemptRun::worker));
    return new JobHistory(
        threshold.isPresent() ? threshold.getAsDouble() : null,
        since,
        workers,
        samples.all(),
        byId.values().stream()
            .map(known -> timelineOf(known, byWorker.getOrDefault(known.identity.id(), List.of())))
            .toList(),
        List.copyOf(migrations),
        migrationsOmitted,
        maps(running));
  }

  private WorkerTimeline timelineOf(WorkerEntry known, List<AttemptRun> running) {
    WorkerIdentity worker = known.identity;
    return new WorkerTimeline(
        worker.id(),
        worker.host(),
        worker.log(),
        known.load,
        (float) (known.busySeconds + running.stream().mapToDouble(AttemptRun::busySeconds).sum()),
        known.speed,
        known.left,
        Stream.concat(timeline.of(worker.id()).stream(), running.stream().map(this::entry))
            .toList());
  }

  private List<ResultMap> maps(List<AttemptRun> running) {
    Map<ResultMapRecorder, List<ResultMap.Piece>> underWay = new HashMap<>();
    for (AttemptRun run : running) {
      regionOf(run.task())
          .ifPresent(
              region ->
                  underWay
                      .computeIfAbsent(mapOf(region), map -> new ArrayList<>())
                      .add(ResultMapRecorder.piece(region, run.task(), run.worker(), false)));
    }
    return maps.entrySet().stream()
        .map(
            map ->
                map.getValue().map(map.getKey(), underWay.getOrDefault(map.getValue(), List.of())))
        .toList();
  }

  private ResultMapRecorder mapOf(ResultRegion region) {
    ResultMapRecorder map =
        maps.computeIfAbsent(region.title(), title -> new ResultMapRecorder(region.unit()));
    map.extendTo(region.extent());
    return map;
  }

  private TimelineEntry entry(AttemptRun run) {
    String error = run.error();
    return new TimelineEntry(
        Math.max(0, time(run.start())),
        time(run.end()),
        TaskLabels.of(run.task()),
        run.outcome(),
        1,
        run.outcome().isFailure() ? 1 : 0,
        isRetry(run) ? 1 : 0,
        run.backup() ? 1 : 0,
        run.phases(),
        error == null ? null : TaskLabels.shortened(error));
  }

  private boolean isRetry(AttemptRun run) {
    Task task = run.task();
    for (AttemptRun failure : failures) {
      if (failure.task().range().overlaps(task.range())
          && failure.task().stage().name().equals(task.stage().name())
          && failure.end() <= run.start()) {
        return true;
      }
    }
    return false;
  }

  private static Optional<ResultRegion> regionOf(Task task) {
    return task.stage().work().region(task.range());
  }

  private float time(double clock) {
    return (float) (clock - origin);
  }
}
