package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Where an attempt stands on its worker. It only moves forward:
 *
 * <pre>
 * WAITING → RETURNED | RUNNING
 * RUNNING → SEALED | SUCCEEDED | FAILED
 * SEALED  → SUCCEEDED | FAILED
 * </pre>
 */
public enum AttemptState {
  @JsonProperty("WAITING")
  WAITING,
  /** Given back after a recall, never having started. */
  @JsonProperty("RETURNED")
  RETURNED,
  @JsonProperty("RUNNING")
  RUNNING,
  /** Running, and no longer able to give up units. */
  @JsonProperty("SEALED")
  SEALED,
  @JsonProperty("SUCCEEDED")
  SUCCEEDED,
  @JsonProperty("FAILED")
  FAILED;

  public boolean isRunning() {
    return this == RUNNING || this == SEALED;
  }

  /** Whether it has run to a result or a failure. */
  public boolean hasEnded() {
    return this == SUCCEEDED || this == FAILED;
  }
}
