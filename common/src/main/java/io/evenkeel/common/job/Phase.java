package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What an attempt is mainly doing. Reading ahead beside the computing counts as computing. */
public enum Phase {
  @JsonProperty("reading")
  READING,
  @JsonProperty("computing")
  COMPUTING,
  @JsonProperty("writing")
  WRITING,
  @JsonProperty("sending")
  SENDING;

  /** The phase that begins this long after the attempt did. */
  public record Change(@JsonProperty("phase") Phase phase, @JsonProperty("after") float after) {}
}
