package io.evenkeel.common.work;

import java.util.Optional;

/** Writes random numbers. A unit is an entry, so that even one long row can be shared. */
public record GenerateWork(long seed, DenseResult result) implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("entries " + range.inWords());
  }
}
