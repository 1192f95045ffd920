package io.evenkeel.common.service;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/**
 * The one thread that owns the master's state. Other threads only queue events. After each batch of
 * them, and at least every tick, it runs the step that acts on them.
 */
public final class EventLoop implements Executor, AutoCloseable {
  private static final long TICK_MILLIS = 50;

  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();

  /** Completes with what to throw at those who still wait for the loop. */
  private final CompletableFuture<RuntimeException> stopped = new CompletableFuture<>();

  private final MonotonicClock clock;
  private volatile boolean closed;

  public EventLoop() {
    this(MonotonicClock::seconds);
  }

  EventLoop(DoubleSupplier clockSeconds) {
    this.clock = new MonotonicClock(clockSeconds, MonotonicClock.MAX_GAP_SECONDS);
  }

  /** The clock for timeouts. It leaves out the times at which the loop was paused. */
  public double seconds() {
    return clock.getAsDouble();
  }

  public void start(Runnable step) {
    Threads.daemon("scheduler", () -> run(step)).start();
  }

  /** An exception from the event is a bug, and stops the loop. */
  @Override
  public void execute(Runnable event) {
    events.add(event);
  }

  /** Runs a call on the loop. An exception from it goes to the caller. */
  public <T> CompletableFuture<T> ask(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, this);
  }

  /** As {@link #ask}, for a call whose result takes longer than the loop may wait. */
  public <T> CompletableFuture<T> askAsync(Supplier<CompletableFuture<T>> call) {
    return CompletableFuture.completedFuture(call).thenComposeAsync(Supplier::get, this);
  }

  /** Waits for a result, or throws what stopped the loop before it could give one. */
  public <T> T await(CompletableFuture<T> result) {
    CompletableFuture.anyOf(result, stopped).join();
    if (!result.isDone()) {
      throw stopped.join();
    }
    return result.join();
  }

  /** Stops the loop, for a master that must exit and leave everything to the next. */
  public void fail(Throwable cause) {
    stopped.complete(new CompletionException(cause));
    closed = true;
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
  }

  private void run(Runnable step) {
    try {
      List<Runnable> batch = new ArrayList<>();
      while (!closed) {
        Optional.ofNullable(events.poll(TICK_MILLIS, TimeUnit.MILLISECONDS)).ifPresent(batch::add);
        events.drainTo(batch);
        clock.tick();
        batch.forEach(Runnable::run);
        batch.clear();
        step.run();
      }
      stopped.complete(new IllegalStateException("The scheduler has stopped"));
    } catch (InterruptedException | RuntimeException | Error e) {
      stopped.complete(new IllegalStateException("The scheduler failed: " + e, e));
    }
  }
}
