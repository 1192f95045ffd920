package io.evenkeel.client.yarn;

import io.evenkeel.client.job.ClientContext;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.MasterAddress;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jspecify.annotations.Nullable;

/** Calls an application's master: waits for it, and follows it from one attempt to the next. */
final class MasterProxy implements AutoCloseable {
  private final ApplicationId id;
  private final StagingDirectory staging;
  private final YarnCluster cluster;
  private final ClientContext context;
  private final MonotonicClock clock = MonotonicClock.pauseAware().startTicking();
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
  <Q, A> A call(Route<Q, A> route, Q question) throws IOException {
    return call(route, question, context.setting(Settings.START_TIMEOUT));
  }

  <Q, A> A call(Route<Q, A> route, Q question, Duration limit) throws IOException {
    MasterRetryPolicy retry = new MasterRetryPolicy(id, limit, hasAnswered, clock, context);
    while (true) {
      try {
        return callOnce(route, question);
      } catch (IOException e) {
        address = null;
        retry.pause(requireAlive(), e);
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

  /** Time for which this client is suspended does not count. */
  BooleanSupplier deadlineAfter(Duration time) {
    return clock.deadlineAfter(time);
  }

  /**
   * YARN's report, which is empty while the ResourceManager is away: a master that has answered can
   * outlive that.
   */
  Optional<ApplicationReport> requireAlive() throws IOException {
    Optional<ApplicationReport> found;
    try {
      found = cluster.report(id);
    } catch (IOException e) {
      if (hasAnswered) {
        return Optional.empty();
      }
      throw e;
    }
    boolean staged = staging.fileSystem().exists(staging.path());
    if (found.isEmpty() && !staged) {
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
    if (!staged && cluster.isAlive(id)) {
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

  private <Q, A> A callOnce(Route<Q, A> route, Q question) throws IOException {
    if (rpc == null) {
      rpc = staging.readSecret().map(secret -> new RpcFactory(secret).connect()).orElse(null);
    }
    if (address == null) {
      address = staging.readMaster().orElse(null);
    }
    if (rpc == null || address == null) {
      throw new FileNotFoundException("It has not published its address.");
    }
    A answer = rpc.call(address.control(), route, question);
    hasAnswered = true;
    return answer;
  }
}
