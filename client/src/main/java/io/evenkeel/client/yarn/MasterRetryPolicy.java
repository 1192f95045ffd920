package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.launch.ContainerDiagnostics;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.UnreachableException;
import io.evenkeel.common.settings.Settings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleSupplier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;

/** The retries of one call to a master: what to tell the user meanwhile, and when to give up. */
final class MasterRetryPolicy {
  private static final long EAGER_RETRY_MILLIS = 100;
  private static final long SLOW_RETRY_MILLIS = 1000;

  /** YARN grants a container within a few heartbeats, unless it has no room. */
  private static final Duration USUAL_GRANT = Duration.ofSeconds(3);

  private static final Duration USUAL_START = Duration.ofSeconds(30);

  /** Longer waiting will not help a client that a running master has always turned away. */
  private static final Duration FIRST_ANSWER_TIMEOUT = Duration.ofSeconds(10);

  private final ApplicationId id;
  private final Duration limit;
  private final boolean hadMaster;
  private final ClientContext context;
  private final DoubleSupplier clockSeconds;
  private final double startedAt;
  private double refusedSince;
  private String shown = "";

  /** {@code hadMaster} is whether any master of the application has answered this client. */
  MasterRetryPolicy(
      ApplicationId id,
      Duration limit,
      boolean hadMaster,
      DoubleSupplier clockSeconds,
      ClientContext context) {
    this.id = id;
    this.limit = limit;
    this.hadMaster = hadMaster;
    this.context = context;
    this.clockSeconds = clockSeconds;
    this.startedAt = clockSeconds.getAsDouble();
    this.refusedSince = startedAt;
  }

  /**
   * Waits until the next try after a failed one, or throws if there is to be none.
   *
   * @param report empty while the ResourceManager is away
   */
  void pause(Optional<ApplicationReport> report, IOException failure) throws IOException {
    Optional<ApplicationReport> notRunning =
        report.filter(found -> found.getYarnApplicationState() != YarnApplicationState.RUNNING);
    String cause =
        notRunning
            .map(found -> ContainerDiagnostics.rootCause(found.getDiagnostics()))
            .orElse(Failure.causeOf(failure));
    if (notRunning.isPresent() || isSlow(failure)) {
      refusedSince = clockSeconds.getAsDouble();
    }
    if (!hadMaster && hasPassed(FIRST_ANSWER_TIMEOUT, refusedSince)) {
      throw neverAnswered(id, failure);
    }
    if (hasPassed(limit, startedAt)) {
      throw new IOException(
          "Timed out after "
              + Quantities.seconds(limit.toMillis() / 1000.0)
              + " without a master for "
              + id
              + ". "
              + cause);
    }
    boolean queued = notRunning.map(MasterRetryPolicy::holdsNothing).orElse(false);
    if (hasPassed(queued ? USUAL_GRANT : USUAL_START, startedAt)) {
      sayOnce("Waiting for the master of " + id + ". " + cause);
    } else if (hadMaster && notRunning.isPresent()) {
      sayOnce("The master of " + id + " has gone, and YARN is starting another.");
    }
    context.pause(hasPassed(USUAL_START, startedAt) ? SLOW_RETRY_MILLIS : EAGER_RETRY_MILLIS);
  }

  /** Ports are to blame only if no connection could be made. */
  static IOException neverAnswered(ApplicationId id, IOException failure) {
    String remedy =
        failure instanceof UnreachableException
            ? "If a firewall is in the way, open a port range to it with "
                + Settings.MASTER_PORTS.key()
                + ", or run the job here with --local."
            : "Log: yarn logs -applicationId " + id;
    return new IOException(
        "The master of " + id + " has not answered. " + Failure.causeOf(failure) + "\n" + remedy,
        failure);
  }

  private void sayOnce(String message) {
    // YARN's diagnostics end in numbers that change with every heartbeat.
    String withoutNumbers = message.replaceAll("\\d+", "");
    if (!withoutNumbers.equals(shown)) {
      shown = withoutNumbers;
      context.listener().say(message.strip());
    }
  }

  private static boolean holdsNothing(ApplicationReport report) {
    return Optional.ofNullable(report.getApplicationResourceUsageReport())
        .map(usage -> usage.getNumUsedContainers() <= 0)
        .orElse(true);
  }

  /** A master that is paused, or is waiting for its file system, will answer in the end. */
  private static boolean isSlow(IOException failure) {
    return failure instanceof FileNotFoundException
        || (failure.getCause() instanceof TimeoutException
            && !(failure instanceof UnreachableException));
  }

  private boolean hasPassed(Duration time, double since) {
    return clockSeconds.getAsDouble() - since > time.toMillis() / 1000.0;
  }
}
