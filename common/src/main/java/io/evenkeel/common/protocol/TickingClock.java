package io.evenkeel.common.protocol;

import io.evenkeel.common.Threads;
import java.util.function.DoubleSupplier;

/**
 * A {@link PauseAwareClock} with a thread that keeps reading it, for timeouts around calls that
 * block for longer than a pause lasts.
 */
public final class TickingClock implements DoubleSupplier, AutoCloseable {
  private static final long TICK_MILLIS = 250;

  private final PauseAwareClock clock = LiveClock.pauseAware();
  private final Thread thread = Threads.daemon("clock", this::tick);

  public TickingClock() {
    thread.start();
  }

  @Override
  public double getAsDouble() {
    return clock.getAsDouble();
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void tick() {
    try {
      while (true) {
        Thread.sleep(TICK_MILLIS);
        clock.tick();
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }
}
