package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What an attempt is mainly doing. Reading ahead beside the computing counts as computing. */
public enum Phase {
  READING,
  COMPUTING,
  WRITING,
  SENDING;

  /** The phase that begins this long after the attempt did. */
  public record Change(Phase phase, float after) {}

  @JsonValue
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
