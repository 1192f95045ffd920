package io.evenkeel.transfer.server;

import static java.util.Objects.requireNonNull;

import io.evenkeel.transfer.protocol.SendReport;
import org.jspecify.annotations.Nullable;

/** A fault of one range, which does not affect the other ranges of its request. */
final class RangeFaultException extends Exception {
  private final SendReport.FaultKind kind;

  RangeFaultException(SendReport.FaultKind kind, String reason, @Nullable Throwable cause) {
    super(reason, cause);
    this.kind = kind;
  }

  SendReport.Fault fault() {
    return new SendReport.Fault(kind, requireNonNull(getMessage()));
  }

  SendReport.RangeResult result() {
    return SendReport.RangeResult.failed(kind, fault().reason());
  }
}
