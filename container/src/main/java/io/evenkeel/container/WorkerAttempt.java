package io.evenkeel.container;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.protocol.AttemptQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;

/** An attempt as its runner sees it. It also applies any slowdown that its order asks for. */
final class WorkerAttempt implements RunningAttempt {
  private static final long MAX_PAUSE_NANOS = 20_000_000;

  private final AttemptQueue.Entry entry;
  private long resumedNanos = System.nanoTime();

  WorkerAttempt(AttemptQueue.Entry entry) {
    this.entry = entry;
  }

  @Override
  public String id() {
    return entry.order().attemptId();
  }

  @Override
  public Range range() {
    return wanted().range();
  }

  @Override
  public void progress(double fraction) {
    applySlowdown();
    wanted().progress(fraction);
  }

  @Override
  public Range seal() {
    return wanted().seal();
  }

  @Override
  public void enter(Phase phase) {
    entry.enter(phase);
  }

  /** Pauses in proportion to the work since the last pause, if the order asks for that. */
  void applySlowdown() {
    long now = System.nanoTime();
    long end = now + (long) ((double) (now - resumedNanos) * (entry.order().slowdown() - 1));
    while (end - System.nanoTime() > 0 && entry.isWanted()) {
      LockSupport.parkNanos(Math.min(MAX_PAUSE_NANOS, end - System.nanoTime()));
    }
    resumedNanos = System.nanoTime();
  }

  private AttemptQueue.Entry wanted() {
    if (!entry.isWanted()) {
      throw new CancellationException(id() + " is no longer wanted");
    }
    return entry;
  }
}
