package io.evenkeel.appmaster.simulate;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptQueue;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.protocol.WorkerReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A worker that keeps a real worker's ledger, but spends virtual time instead of working. */
final class SimulatedWorker {
  /** Like a real runner, it cannot give up units while it writes its output. */
  private static final double SEALED_FROM = 0.9;

  /** The share of its time after which an attempt that is made to fail fails. */
  private static final double FAILS_AT = 0.01;

  private final WorkerIdentity identity;
  private final VirtualClock time;
  private final AttemptQueue ledger;
  private final Function<String, TrueCost> costsByJob;
  private final Consumer<WorkerReport> master;
  private final ClusterObserver observer;
  private final List<WorkerOrders> unread = new ArrayList<>();
  private double speed;
  private boolean dead;
  private boolean paused;
  private long sequence;

  private AttemptQueue.@Nullable Entry running;
  private Optional<Failure> injectedFailure = Optional.empty();
  private double wholeCost;
  private double progress;
  private double progressAt;

  /** Rises whenever the running attempt's end moves, which voids the event for the old end. */
  private long endVersion;

  SimulatedWorker(
      WorkerIdentity identity,
      double speed,
      VirtualClock time,
      Function<String, TrueCost> costsByJob,
      Consumer<WorkerReport> master,
      ClusterObserver observer) {
    this.observer = observer;
    this.identity = identity;
    this.speed = speed;
    this.time = time;
    this.ledger = new AttemptQueue(time::now);
    this.costsByJob = costsByJob;
    this.master = master;
  }

  boolean isPaused() {
    return paused;
  }

  boolean isDead() {
    return dead;
  }

  void die() {
    dead = true;
  }

  void pause(double seconds) {
    if (paused) {
      return;
    }
    advance();
    paused = true;
    time.after(
        seconds,
        () -> {
          paused = false;
          progressAt = time.now();
          scheduleEnd();
          unread.forEach(this::receive);
          unread.clear();
        });
  }

  void reportEvery(double interval) {
    if (!dead) {
      advance();
      report();
      time.after(interval, () -> reportEvery(interval));
    }
  }

  void changeSpeed(double newSpeed) {
    advance();
    speed = newSpeed;
    scheduleEnd();
  }

  void receive(WorkerOrders orders) {
    if (dead) {
      return;
    }
    if (paused) {
      unread.add(orders);
      return;
    }
    advance();
    Range before = running == null ? null : running.range();
    ledger.apply(orders);
    if (running == null || !running.isWanted()) {
      startNext();
    } else if (!running.range().equals(before)) {
      scheduleEnd();
    }
    report();
  }

  private void startNext() {
    running = ledger.startNext().orElse(null);
    injectedFailure =
        running == null ? Optional.empty() : observer.onStart(identity, running.order());
    progress = 0;
    progressAt = time.now();
    scheduleEnd();
  }

  private void scheduleEnd() {
    long current = ++endVersion;
    AttemptQueue.Entry entry = running;
    if (entry == null) {
      return;
    }
    wholeCost = costsByJob.apply(entry.order().job()).of(entry.order().stage(), entry.range());
    wholeCost *= injectedFailure.isPresent() ? FAILS_AT : 1;
    time.after(
        (1 - progress) * wholeCost / speed,
        () -> {
          if (current == endVersion && !dead && !paused) {
            injectedFailure
                .or(() -> observer.onFinish(identity, entry.order(), entry.range()))
                .ifPresentOrElse(entry::fail, () -> entry.succeed(new TaskResult(0, 0)));
            startNext();
            report();
          }
        });
  }

  private void advance() {
    if (running != null && wholeCost > 0 && !paused) {
      progress = Math.min(1, progress + (time.now() - progressAt) * speed / wholeCost);
      progressAt = time.now();
      running.progress(progress);
      if (progress >= SEALED_FROM) {
        running.seal();
      }
    }
  }

  private void report() {
    if (!paused) {
      master.accept(new WorkerReport(identity, sequence++, null, NodeLoad.idle(), ledger.report()));
    }
  }
}
