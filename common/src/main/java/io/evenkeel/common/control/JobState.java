package io.evenkeel.common.control;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * Where a job stands.
 *
 * <pre>
 * WAITING    → RUNNING | COMMITTING | FAILED | CANCELLED
 * RUNNING    → COMMITTING | FAILED | CANCELLED
 * COMMITTING → SUCCEEDED | FAILED
 * </pre>
 */
public enum JobState {
  /** No worker has been given a task yet. */
  WAITING,
  RUNNING,
  COMMITTING,
  SUCCEEDED,
  FAILED,
  CANCELLED;

  public boolean hasEnded() {
    return this == SUCCEEDED || this == FAILED || this == CANCELLED;
  }

  public boolean canBecome(JobState next) {
    return switch (next) {
      case WAITING -> false;
      case RUNNING -> this == WAITING;
      case COMMITTING, CANCELLED -> this == WAITING || this == RUNNING;
      case SUCCEEDED -> this == COMMITTING;
      case FAILED -> !hasEnded();
    };
  }

  @JsonValue
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
