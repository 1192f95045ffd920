package io.evenkeel.appmaster.simulate;

import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.JobLifecycle;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * One job's journal and commit, on a file system that is slow and has outages. A master's death
 * loses some of what it had not flushed, and ends whatever it had under way.
 */
final class SimulatedLifecycle implements JobLifecycle {
  static final String JOURNAL_ERROR = "cannot write the journal";
  static final String COMMIT_ERROR = "cannot rename the result";

  private static final double MAX_PLAN_SECONDS = 0.2;

  private sealed interface Entry {}

  private record Completed(CompletedTask completion) implements Entry {}

  private record Committing() implements Entry {}

  private record Ended(JobStatus status) implements Entry {}

  private final FaultyCluster cluster;
  private final RandomGenerator random;
  private final double latency;
  private final Runnable onCommit;
  private final Consumer<JobStatus> onClose;
  private final List<Entry> entries = new ArrayList<>();
  private double plannedAt = -1;
  private int durable;
  private int master;
  private double outageUntil;
  private boolean commitFails;
  int lostEntries;
  int failedFlushes;

  SimulatedLifecycle(
      FaultyCluster cluster,
      RandomGenerator random,
      Runnable onCommit,
      Consumer<JobStatus> onClose) {
    this.cluster = cluster;
    this.random = random;
    this.latency = Math.pow(10, random.nextDouble(-2, 1));
    this.onCommit = onCommit;
    this.onClose = onClose;
  }

  void beginOutage(double seconds) {
    outageUntil = cluster.now() + seconds;
  }

  void failCommit() {
    commitFails = true;
  }

  void onMasterDeath() {
    master++;
    plannedAt = -1;
    durable = random.nextInt(durable, entries.size() + 1);
    lostEntries += entries.size() - durable;
    entries.subList(durable, entries.size()).clear();
  }

  RecoveredState history(double seconds) {
    return new RecoveredState(seconds, completions(), entries.contains(new Committing()));
  }

  /** Flushed or not. */
  List<CompletedTask> completions() {
    return completionsIn(entries);
  }

  List<CompletedTask> durableCompletions() {
    return completionsIn(entries.subList(0, durable));
  }

  /** Flushed or not. */
  Optional<JobStatus> ending() {
    return !entries.isEmpty() && entries.get(entries.size() - 1) instanceof Ended ended
        ? Optional.of(ended.status())
        : Optional.empty();
  }

  @Override
  public CompletableFuture<Void> prepare() {
    return later(step -> step.complete(null));
  }

  @Override
  public void record(CompletedTask completion) {
    entries.add(new Completed(completion));
  }

  @Override
  public CompletableFuture<List<Task>> plan(Supplier<List<Task>> call) {
    CompletableFuture<Void> due = new CompletableFuture<>();
    int caller = master;
    plannedAt = Math.max(plannedAt, cluster.now()) + random.nextDouble(MAX_PLAN_SECONDS);
    cluster.after(
        plannedAt - cluster.now(),
        () -> {
          if (caller == master) {
            due.complete(null);
          }
        });
    return due.thenApply(nothing -> call.get());
  }

  /** Whether the scheduler may have yet to learn of the tasks that the results make possible. */
  boolean isPlanning() {
    // A plan that was finished during a pause is among the events that the master has yet to take.
    return cluster.now() <= plannedAt + 1e-9 || cluster.hasPendingEvents();
  }

  @Override
  public CompletableFuture<Void> flush() {
    int written = entries.size();
    return later(
        step -> {
          if (cluster.now() < outageUntil) {
            failedFlushes++;
            step.completeExceptionally(new IOException(JOURNAL_ERROR));
          } else {
            durable = Math.max(durable, written);
            step.complete(null);
          }
        });
  }

  @Override
  public CompletableFuture<Void> commit() {
    entries.add(new Committing());
    return flush().thenCompose(flushed -> later(this::publish));
  }

  @Override
  public CompletableFuture<Void> close(JobStatus ending) {
    // Outside the scheduler, which would take a failed check for a fault of the job.
    cluster.after(0, () -> onClose.accept(ending));
    entries.add(new Ended(ending));
    return flush().exceptionally(failure -> null);
  }

  private void publish(CompletableFuture<Void> step) {
    onCommit.run();
    if (commitFails) {
      step.completeExceptionally(new IOException(COMMIT_ERROR));
    } else {
      step.complete(null);
    }
  }

  private CompletableFuture<Void> later(Consumer<CompletableFuture<Void>> work) {
    CompletableFuture<Void> step = new CompletableFuture<>();
    int caller = master;
    cluster.after(
        latency * random.nextDouble(),
        () -> {
          if (caller == master) {
            work.accept(step);
          }
        });
    return step;
  }

  private static List<CompletedTask> completionsIn(List<Entry> entries) {
    return entries.stream()
        .flatMap(
            entry ->
                entry instanceof Completed done ? Stream.of(done.completion()) : Stream.empty())
        .toList();
  }
}
