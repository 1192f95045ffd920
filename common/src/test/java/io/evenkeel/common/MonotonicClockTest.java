package io.evenkeel.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class MonotonicClockTest {
  private double now = 100;
  private final MonotonicClock clock = new MonotonicClock(() -> now, 2);

  @Test
  void followsItsSourceWhileItIsReadRegularly() {
    for (int reading = 0; reading < 10; reading++) {
      now += 2;
      assertThat(clock.getAsDouble()).isEqualTo(now);
    }
  }

  @Test
  void leavesOutAPauseAndThenRunsOn() {
    now += 35;
    assertThat(clock.getAsDouble()).isEqualTo(100);
    now += 1;
    assertThat(clock.getAsDouble()).isEqualTo(101);
  }

  @Test
  void neverGoesBack() {
    Random random = new Random(1);
    double before = clock.getAsDouble();
    for (int reading = 0; reading < 10_000; reading++) {
      now += 4 * random.nextDouble();
      double after = clock.getAsDouble();
      assertThat(after).isBetween(before, before + 2.001);
      before = after;
    }
  }
}
