package io.evenkeel.common.serve;

import io.evenkeel.common.Threads;
import io.evenkeel.common.protocol.LiveClock;
import io.evenkeel.common.protocol.PauseAwareClock;
import io.evenkeel.common.text.Figures;
import io.evenkeel.common.wire.Outlet;
import io.evenkeel.common.wire.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Gives a bounded number of answers a thread each, and queues a bounded number more. A client that
 * takes no bytes loses its place, and much sooner if another is waiting for it.
 */
public final class Turnstile implements AutoCloseable {
  private static final long PATROL_MILLIS = 200;

  private final Limits limits;
  private final PauseAwareClock clock = LiveClock.pauseAware();
  private final ExecutorService threads;
  private final ScheduledExecutorService patrol;
  private final Set<Passage> running = new HashSet<>();
  private final Deque<Passage> waiting = new ArrayDeque<>();

  public Turnstile(String name, Limits limits) {
    this.limits = limits;
    this.threads = Threads.pool(name, limits.running());
    this.patrol =
        Executors.newSingleThreadScheduledExecutor(task -> Threads.daemon(name + "-patrol", task));
    var unused =
        patrol.scheduleWithFixedDelay(
            this::patrol, PATROL_MILLIS, PATROL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Returns at once. The outlet is ended, whatever happens. */
  public Passage enter(Outlet outlet, Passage.Body body) {
    Passage passage = new Passage(outlet, body, clock);
    if (!admit(passage)) {
      passage.refuse(
          busy(
              Figures.count(limits.running(), "transfer")
                  + " and a queue of "
                  + limits.waiting()
                  + " are all that this server takes."));
    }
    return passage;
  }

  @Override
  public void close() {
    patrol.shutdownNow();
    threads.shutdownNow();
  }

  private synchronized boolean admit(Passage passage) {
    if (running.size() < limits.running()) {
      start(passage);
      return true;
    }
    return waiting.size() < limits.waiting() && waiting.add(passage);
  }

  private void start(Passage passage) {
    running.add(passage);
    threads.execute(
        () -> {
          try {
            passage.run();
          } finally {
            leave(passage);
          }
        });
  }

  private synchronized void leave(Passage passage) {
    running.remove(passage);
    if (!waiting.isEmpty() && !threads.isShutdown()) {
      start(waiting.remove());
    }
  }

  private void patrol() {
    clock.tick();
    cutOffStalled();
    for (Passage overdue : takeOverdue()) {
      overdue.refuse(
          busy("No place came free in " + Figures.seconds(seconds(limits.longestWait())) + "."));
    }
  }

  private synchronized void cutOffStalled() {
    record Stall(Passage passage, double seconds) {}
    long wanted = waiting.size() - running.stream().filter(Passage::isCutOff).count();
    List<Stall> longestFirst =
        running.stream()
            .filter(passage -> !passage.isCutOff())
            .map(passage -> new Stall(passage, passage.stalledSeconds()))
            .sorted(Comparator.comparingDouble(Stall::seconds).reversed())
            .toList();
    for (Stall stall : longestFirst) {
      if (stall.seconds() > seconds(limits.longestStall())
          || (wanted > 0 && stall.seconds() > seconds(limits.longestStallInCrowd()))) {
        wanted--;
        stall
            .passage()
            .cutOff(busy("The client stalled for " + Figures.seconds(stall.seconds()) + "."));
      }
    }
  }

  private synchronized List<Passage> takeOverdue() {
    List<Passage> overdue = new ArrayList<>();
    while (!waiting.isEmpty() && waiting.element().ageSeconds() > seconds(limits.longestWait())) {
      overdue.add(waiting.remove());
    }
    return overdue;
  }

  private static Refusal busy(String cause) {
    return new Refusal(Refusal.Kind.BUSY, cause + " Try again shortly.");
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1000.0;
  }
}
