package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The expected shares of an attempt's time, which weight its progress. Multiplying has the rest.
 */
public record TimeShares(
    @JsonProperty("readingA") double readingA, @JsonProperty("writing") double writing) {
  public double multiplying() {
    return 1 - readingA - writing;
  }
}
