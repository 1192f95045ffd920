package io.evenkeel.client.cli;

import io.evenkeel.common.protocol.Failure;
import java.util.LinkedHashMap;
import java.util.Map;

/** A command's failure, with whatever it has to add to the {@code --json} object. */
public final class Failed extends RuntimeException {
  private final Failure failure;
  private final Map<String, Object> report;

  public Failed(Failure failure, Map<String, Object> report) {
    super(failure.message());
    this.failure = failure;
    this.report = new LinkedHashMap<>(report);
  }

  public Failure failure() {
    return failure;
  }

  /** Whether it reports a job that was cancelled. */
  public boolean wasCancelled() {
    return Boolean.TRUE.equals(report.get("cancelled"));
  }

  Map<String, Object> report() {
    return report;
  }
}
