package io.evenkeel.container.export;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.SendReport;
import org.jspecify.annotations.Nullable;

/** A fault of one range, which does not affect the other ranges of its request. */
final class RangeFaultException extends Exception {
  private final SendReport.Kind kind;

  RangeFaultException(SendReport.Kind kind, String reason, @Nullable Throwable cause) {
    super(reason, cause);
    this.kind = kind;
  }

  SendReport.Fault fault() {
    return new SendReport.Fault(kind, requireNonNull(getMessage()));
  }

  SendReport.Result result() {
    return new SendReport.Result(Crc.EMPTY, null, fault());
  }
}
