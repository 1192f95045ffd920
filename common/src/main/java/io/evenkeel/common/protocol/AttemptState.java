package io.evenkeel.common.protocol;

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
  WAITING,
  /** Given back after a recall, never having started. */
  RETURNED,
  RUNNING,
  /** Running, and no longer able to give up units. */
  SEALED,
  SUCCEEDED,
  FAILED;

  public boolean isRunning() {
    return this == RUNNING || this == SEALED;
  }
}
