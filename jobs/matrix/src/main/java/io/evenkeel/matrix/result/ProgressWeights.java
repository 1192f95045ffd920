package io.evenkeel.matrix.result;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The expected shares of an attempt's time, which weight its progress. Multiplying has the rest.
 */
public record ProgressWeights(
    @JsonProperty("readingA") double readingA, @JsonProperty("writing") double writing) {
  public double multiplying() {
    return 1 - readingA - writing;
  }
}
