package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;

/** What an attempt is mainly doing. Reading ahead beside the computing counts as computing. */
public enum Phase {
  READING("reading"),
  COMPUTING("computing"),
  WRITING("writing"),
  SENDING("sending");

  private final String word;

  Phase(String word) {
    this.word = word;
  }

  /** The phase that begins this long after the attempt did. */
  public record Change(@JsonProperty("phase") Phase phase, @JsonProperty("after") float after) {}

  @JsonValue
  public String word() {
    return word;
  }
}
