package io.evenkeel.common.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EventLoopTest {
  private final AtomicInteger now = new AtomicInteger();

  @Test
  void aCallThatComesAfterTheLoopHasStoppedFailsInsteadOfWaiting() {
    EventLoop stopped = new EventLoop();
    stopped.close();
    stopped.start(() -> {});

    assertThat(CompletableFuture.supplyAsync(() -> stopped.await(stopped.ask(() -> 1))))
        .failsWithin(Duration.ofSeconds(5))
        .withThrowableOfType(ExecutionException.class)
        .withMessageContaining("The scheduler has stopped");
  }

  @Test
  void itsClockCountsQuietTimeButNotAPause() {
    try (EventLoop loop = new EventLoop(now::get)) {
      loop.start(() -> {});
      for (int second = 0; second < 10; second++) {
        now.incrementAndGet();
        loop.await(loop.ask(() -> true));
      }

      now.addAndGet(35);

      assertThat(loop.await(loop.ask(loop::seconds))).isEqualTo(10);
    }
  }

  @Test
  void aFailureEndsAWaitThatNothingElseWould() {
    try (EventLoop loop = new EventLoop()) {
      loop.start(() -> {});
      IOException cause = new IOException("Replaced");

      loop.fail(cause);

      assertThatThrownBy(() -> loop.await(new CompletableFuture<>())).hasCause(cause);
    }
  }
}
