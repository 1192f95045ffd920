package io.evenkeel.appmaster.simulate;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Times the scheduler's steps in real time. A step holds every planning round that was due. */
public final class StepTimer {
  private final List<GarbageCollectorMXBean> collectors =
      ManagementFactory.getGarbageCollectorMXBeans();
  private long longestNanos;
  private long longestWorkNanos;

  void time(Runnable step) {
    long pausedBefore = pausedNanos();
    long start = System.nanoTime();
    step.run();
    long nanos = System.nanoTime() - start;
    longestNanos = Math.max(longestNanos, nanos);
    if (nanos > longestWorkNanos) {
      longestWorkNanos = Math.max(longestWorkNanos, nanos - (pausedNanos() - pausedBefore));
    }
  }

  public Duration longest() {
    return Duration.ofNanos(longestNanos);
  }

  /** Less the time that the garbage collector took, much of it for the simulation's own objects. */
  public Duration longestWork() {
    return Duration.ofNanos(longestWorkNanos);
  }

  private long pausedNanos() {
    long millis = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      millis += collector.getCollectionTime();
    }
    return TimeUnit.MILLISECONDS.toNanos(millis);
  }
}
