package io.evenkeel.appmaster.simulate;

import io.evenkeel.common.protocol.AttemptQueue;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.protocol.WorkerReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A simulated worker that can pause and change speed, and whose attempts an observer can fail. */
final class FaultyWorker extends SimulatedWorker {
  /** The share of its time after which an attempt that is made to fail fails. */
  private static final double FAILS_AT = 0.01;

  private final WorkerIdentity identity;
  private final VirtualClock time;
  private final ClusterObserver observer;
  private final List<WorkerOrders> unread = new ArrayList<>();
  private Optional<Failure> injectedFailure = Optional.empty();
  private boolean paused;

  FaultyWorker(
      WorkerIdentity identity,
      double speed,
      VirtualClock time,
      Function<String, TrueCost> costsByJob,
      Consumer<WorkerReport> master,
      ClusterObserver observer) {
    super(identity, speed, time, costsByJob, master);
    this.identity = identity;
    this.time = time;
    this.observer = observer;
  }

  boolean isPaused() {
    return paused;
  }

  void pause(double seconds) {
    if (!paused) {
      advance();
      paused = true;
      time.after(seconds, this::resume);
    }
  }

  void changeSpeed(double newSpeed) {
    advance();
    speed = newSpeed;
    scheduleEnd();
  }

  @Override
  void receive(WorkerOrders orders) {
    if (paused) {
      unread.add(orders);
    } else {
      super.receive(orders);
    }
  }

  @Override
  void onStart(AttemptQueue.Entry entry) {
    injectedFailure = observer.onStart(identity, entry.order());
  }

  @Override
  double cost(AttemptQueue.Entry entry) {
    return super.cost(entry) * (injectedFailure.isPresent() ? FAILS_AT : 1);
  }

  @Override
  void finish(AttemptQueue.Entry entry) {
    if (!paused) {
      injectedFailure
          .or(() -> observer.onFinish(identity, entry.order(), entry.range()))
          .ifPresentOrElse(failure -> fail(entry, failure), () -> super.finish(entry));
    }
  }

  @Override
  void advance() {
    if (!paused) {
      super.advance();
    }
  }

  @Override
  void report() {
    if (!paused) {
      super.report();
    }
  }

  private void fail(AttemptQueue.Entry entry, Failure failure) {
    entry.fail(failure);
    startNext();
    report();
  }

  private void resume() {
    paused = false;
    progressAt = time.now();
    scheduleEnd();
    unread.forEach(this::receive);
    unread.clear();
  }
}
