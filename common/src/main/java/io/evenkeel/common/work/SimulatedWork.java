package io.evenkeel.common.work;

import java.util.Optional;

/** The work of a task that only takes virtual time. It is never sent to a real worker. */
public record SimulatedWork(int number) implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("task " + number);
  }
}
