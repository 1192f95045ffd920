package io.evenkeel.common.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Optional;

/** The work of a task that only takes virtual time. It is never sent to a real worker. */
public record SimulatedWork(@JsonProperty("number") int number) implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("task " + number);
  }
}
