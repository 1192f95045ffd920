package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.launch.ContainerDiagnostics;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** A call found that its application is over. */
public final class ApplicationEndedException extends IOException {
  private final FinalApplicationStatus finalStatus;
  private final Failure cause;

  ApplicationEndedException(
      ApplicationId id, FinalApplicationStatus finalStatus, String diagnostics) {
    super(
        id
            + " has ended as "
            + finalStatus
            + (diagnostics.isBlank() ? "." : ": " + ContainerDiagnostics.rootCause(diagnostics)));
    this.finalStatus = finalStatus;
    this.cause =
        new Failure(
            Failure.Kind.FATAL, Failure.causeOf(this), null, "yarn logs -applicationId " + id);
  }

  public FinalApplicationStatus finalStatus() {
    return finalStatus;
  }

  /** As the failure of whatever was running in it. */
  public Failure failure() {
    return cause;
  }

  /** As the refusal of new work. */
  BadInputException asRefusal() {
    return new BadInputException(getMessage() + "\nStart another with `evenkeel start`.", this);
  }
}
