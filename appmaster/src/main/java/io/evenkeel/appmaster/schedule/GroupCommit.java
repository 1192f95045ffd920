package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.protocol.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Defers actions until the journal holds all that one job has recorded. One flush is under way at a
 * time and serves every action that came before it, so a slow journal makes the batches larger and
 * holds up no worker. A flush that fails is repeated.
 */
final class GroupCommit {
  static final double RETRY_SECONDS = 1;

  /** Longer than a NameNode takes to fail over or to restart. */
  static final double MAX_OUTAGE_SECONDS = 600;

  private final JobLifecycle lifecycle;
  private final Executor ownThread;
  private final List<Runnable> waiting = new ArrayList<>();
  private boolean flushing;
  private boolean suspended;
  private @Nullable Failure failure;
  private double failingSince;
  private double triedAt;

  GroupCommit(JobLifecycle lifecycle, Executor ownThread) {
    this.lifecycle = lifecycle;
    this.ownThread = ownThread;
  }

  void whenDurable(Runnable action) {
    waiting.add(action);
  }

  /** No flush starts until {@link #resume}, because what it must cover has yet to be recorded. */
  void suspend() {
    suspended = true;
  }

  void resume() {
    suspended = false;
  }

  boolean isIdle() {
    return waiting.isEmpty();
  }

  void step(double now) {
    boolean due = failure == null || now >= triedAt + RETRY_SECONDS;
    if (waiting.isEmpty() || flushing || suspended || !due) {
      return;
    }
    flushing = true;
    triedAt = now;
    int covered = waiting.size();
    CompletableFuture<Void> flush = lifecycle.flush();
    Executor executor = flush.isDone() ? Runnable::run : ownThread;
    var unused =
        flush.whenComplete((nothing, thrown) -> executor.execute(() -> finish(covered, thrown)));
  }

  /** Why the journal cannot be written, once that has lasted too long to wait for. */
  Optional<Failure> lastingFailure(double now) {
    return Optional.ofNullable(failure).filter(cause -> now - failingSince > MAX_OUTAGE_SECONDS);
  }

  private void finish(int covered, @Nullable Throwable thrown) {
    flushing = false;
    if (thrown != null) {
      failingSince = failure == null ? triedAt : failingSince;
      failure = Failure.of(thrown);
      return;
    }
    failure = null;
    List<Runnable> durable = List.copyOf(waiting.subList(0, covered));
    waiting.subList(0, covered).clear();
    durable.forEach(Runnable::run);
  }
}
