package io.evenkeel.appmaster.simulate;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import java.util.Optional;

/** The work of a task that only takes virtual time. It is never sent to a real worker. */
public record SimulatedWork(@JsonProperty("number") int number) implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("task " + number);
  }
}
