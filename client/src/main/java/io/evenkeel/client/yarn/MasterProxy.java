package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.launch.ContainerDiagnostics;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.Secret;
import io.evenkeel.common.rpc.UnreachableException;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.MasterAddress;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.jspecify.annotations.Nullable;

/** Calls an application's master: waits for it, and follows it from one attempt to the next. */
final class MasterProxy implements AutoCloseable {
  private static final long FAST_RETRY_MILLIS = 100;
  private static final long SLOW_RETRY_MILLIS = 1000;

  /** YARN grants a container within a few heartbeats, unless it has no room. */
  private static final Duration USUAL_ALLOCATION_TIME = Duration.ofSeconds(3);

  private static final Duration USUAL_START_TIME = Duration.ofSeconds(30);

  /** Longer waiting will not help a client that a running master has always refused. */
  private static final Duration FIRST_ANSWER_TIMEOUT = Duration.ofSeconds(10);

  private final ApplicationId id;
  private final StagingDirectory staging;
  private final YarnCluster cluster;
  private final ClientContext context;
  private final MonotonicClock clock = MonotonicClock.pauseAware().startTicking();
  private @Nullable Secret secret;
  private @Nullable RpcClient rpc;
  private @Nullable MasterAddress address;
  private boolean hasAnswered;
  private boolean pageAnnounced;

  MasterProxy(
      ApplicationId id, StagingDirectory staging, YarnCluster cluster, ClientContext context) {
    this.id = id;
    this.staging = staging;
    this.cluster = cluster;
    this.context = context;
  }

  /** Every route may be called twice without harm, so this tries until it has an answer. */
  <Q, A> A call(Route<Q, A> route, Q request) throws IOException {
    return call(route, request, context.setting(Settings.START_TIMEOUT));
  }

  <Q, A> A call(Route<Q, A> route, Q request, Duration limit) throws IOException {
    double startedAt = clock.getAsDouble();
    double refusedSince = startedAt;
    String shown = "";
    while (true) {
      try {
        return callOnce(route, request);
      } catch (IOException failure) {
        MasterAddress tried = forgetAddress();
        Optional<ApplicationReport> alive = requireAlive();
        Optional<ApplicationReport> notRunning =
            alive.filter(
                report -> report.getYarnApplicationState() != YarnApplicationState.RUNNING);
        if (!isRefusal(failure, tried, alive)) {
          refusedSince = clock.getAsDouble();
        }
        if (!hasAnswered && hasElapsed(FIRST_ANSWER_TIMEOUT, refusedSince)) {
          throw neverAnswered(id, failure);
        }
        String cause =
            notRunning
                .map(report -> ContainerDiagnostics.rootCause(report.getDiagnostics()))
                .orElse(Failure.causeOf(failure));
        if (hasElapsed(limit, startedAt)) {
          throw new IOException(
              "Timed out after %s without a master for %s. %s"
                  .formatted(Quantities.seconds(limit.toMillis() / 1000.0), id, cause));
        }
        boolean queued = notRunning.map(MasterProxy::hasNoContainers).orElse(false);
        if (hasElapsed(queued ? USUAL_ALLOCATION_TIME : USUAL_START_TIME, startedAt)) {
          shown = sayIfChanged("Waiting for the master of " + id + ". " + cause, shown);
        } else if (hasAnswered && notRunning.isPresent()) {
          shown =
              sayIfChanged(
                  "The master of " + id + " has gone, and YARN is starting another.", shown);
        }
        context.pause(
            hasElapsed(USUAL_START_TIME, startedAt) ? SLOW_RETRY_MILLIS : FAST_RETRY_MILLIS);
      }
    }
  }

  /**
   * Gives nothing, instead of waiting, while YARN starts a master, the master is paused or the
   * ResourceManager is away. A master that YARN says is running gets a few seconds.
   */
  <Q, A> Optional<A> callIfStarted(Route<Q, A> route, Q request) throws IOException {
    double startedAt = clock.getAsDouble();
    while (true) {
      try {
        return Optional.of(callOnce(route, request));
      } catch (IOException failure) {
        MasterAddress tried = forgetAddress();
        if (!isRefusal(failure, tried, requireAlive())) {
          return Optional.empty();
        }
        if (hasElapsed(FIRST_ANSWER_TIMEOUT, startedAt)) {
          if (!hasAnswered) {
            throw neverAnswered(id, failure);
          }
          // YARN takes minutes to notice that a master's node is lost.
          return Optional.empty();
        }
        context.pause(FAST_RETRY_MILLIS);
      }
    }
  }

  /** Says once where the page is, after a call has been answered. {@code anchor} may be empty. */
  void announcePage(String anchor) {
    if (!pageAnnounced && address != null) {
      pageAnnounced = true;
      context.listener().onPage(RpcFactory.firstListening(address.pages()) + anchor);
    }
  }

  /** Read once, since it stays the same from one attempt to the next. */
  Optional<Secret> secret() throws IOException {
    if (secret == null) {
      secret = staging.readSecret().orElse(null);
    }
    return Optional.ofNullable(secret);
  }

  /** Time for which this client is suspended does not count. */
  BooleanSupplier deadlineAfter(Duration time) {
    return clock.deadlineAfter(time);
  }

  /**
   * YARN's report, which is empty while the ResourceManager is away: an application can outlive
   * that.
   */
  Optional<ApplicationReport> requireAlive() throws IOException {
    Optional<ApplicationReport> found;
    try {
      found = cluster.reportOnce(id);
    } catch (IOException e) {
      if (hasAnswered || (cluster.isExpectedBack() && RetryPolicy.isTransient(e))) {
        return Optional.empty();
      }
      throw e;
    }
    if (found.isEmpty() && !staging.fileSystem().exists(staging.path())) {
      throw new BadInputException(
          "YARN does not know " + id + ". `evenkeel status` lists your applications.");
    }
    if (found.isEmpty()) {
      throw new ApplicationEndedException(
          id, FinalApplicationStatus.UNDEFINED, "YARN has forgotten it.");
    }
    ApplicationReport report = found.get();
    if (YarnCluster.hasEnded(report)) {
      throw new ApplicationEndedException(
          id, report.getFinalApplicationStatus(), report.getDiagnostics());
    }
    // Asked again, because its master removes the directory just after it has ended.
    if (lacksDirectory() && cluster.isAlive(id)) {
      throw new BadInputException(
          "%s belongs to %s and has no directory at %s. Only its owner can use it, with the --staging-dir that it was started with."
              .formatted(id, report.getUser(), staging.path()));
    }
    return found;
  }

  @Override
  public void close() {
    if (rpc != null) {
      rpc.close();
    }
    clock.close();
  }

  /** False also while the NameNode is away, which a master outlives too. */
  private boolean lacksDirectory() throws IOException {
    try {
      return !staging.fileSystem().exists(staging.path());
    } catch (IOException e) {
      if (RetryPolicy.isTransient(e)) {
        return false;
      }
      throw e;
    }
  }

  private <Q, A> A callOnce(Route<Q, A> route, Q request) throws IOException {
    if (rpc == null) {
      rpc = secret().map(found -> new RpcFactory(found).connect()).orElse(null);
    }
    if (address == null) {
      address = staging.readMaster().orElse(null);
    }
    if (rpc == null || address == null) {
      throw new FileNotFoundException("It has not published its address.");
    }
    A response = rpc.call(address.control(), route, request);
    hasAnswered = true;
    return response;
  }

  /** Returns it. The next call reads it again, since another master may have started. */
  private @Nullable MasterAddress forgetAddress() {
    MasterAddress tried = address;
    address = null;
    return tried;
  }

  /** It suggests a firewall only if no connection could be made. */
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

  private String sayIfChanged(String message, String previous) {
    // YARN's diagnostics end in numbers that change with every heartbeat.
    if (!message.replaceAll("\\d+", "").equals(previous.replaceAll("\\d+", ""))) {
      context.listener().say(message.strip());
    }
    return message;
  }

  private static boolean hasNoContainers(ApplicationReport report) {
    return Optional.ofNullable(report.getApplicationResourceUsageReport())
        .map(usage -> usage.getNumUsedContainers() <= 0)
        .orElse(true);
  }

  /**
   * Whether waiting is unlikely to help: the call reached the address of the very master that YARN
   * says is running, or there is no address for a reason that will last.
   */
  private static boolean isRefusal(
      IOException failure, @Nullable MasterAddress tried, Optional<ApplicationReport> report) {
    if (report.isEmpty()
        || report.get().getYarnApplicationState() != YarnApplicationState.RUNNING
        || isSlow(failure)) {
      return false;
    }
    return tried == null
        ? !RetryPolicy.isTransient(failure)
        : tried.attempt() >= report.get().getCurrentApplicationAttemptId().getAttemptId();
  }

  /** A master that is paused, or is waiting for its file system, will answer in the end. */
  private static boolean isSlow(IOException failure) {
    return failure instanceof FileNotFoundException
        || (failure.getCause() instanceof TimeoutException
            && !(failure instanceof UnreachableException));
  }

  private boolean hasElapsed(Duration time, double since) {
    return clock.getAsDouble() - since > time.toMillis() / 1000.0;
  }
}
