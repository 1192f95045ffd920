package io.evenkeel.common.time;

import java.time.Duration;
import java.util.function.DoubleSupplier;

/** A time to come on a clock of seconds. */
public record Deadline(DoubleSupplier clockSeconds, double at) {
  public static Deadline after(Duration time, DoubleSupplier clockSeconds) {
    return new Deadline(clockSeconds, clockSeconds.getAsDouble() + time.toMillis() / 1000.0);
  }

  public boolean hasPassed() {
    return clockSeconds.getAsDouble() > at;
  }
}
