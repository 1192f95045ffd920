package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.master.Salvage;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.control.ClientRoutes;
import io.evenkeel.common.launch.Diagnostics;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.MasterAddress;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.text.Figures;
import io.evenkeel.common.wire.Caller;
import io.evenkeel.common.wire.Network;
import io.evenkeel.common.wire.Route;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.jspecify.annotations.Nullable;

/**
 * An application on YARN. Calls wait for its master, and follow it from one attempt to the next.
 */
public final class Application implements AutoCloseable {
  private static final long RETRY_MILLIS = 100;
  private static final Duration QUIET_WAIT = Duration.ofSeconds(3);

  /** A running master that has never answered is behind a firewall, and waiting will not help. */
  private static final Duration FIRST_ANSWER_WAIT = Duration.ofSeconds(10);

  private static final Duration ENDING_WAIT = Duration.ofSeconds(30);

  private final ApplicationId id;
  private final StagingDirectory staging;
  private final Cluster cluster;
  private final Invocation invocation;
  private @Nullable Caller caller;
  private @Nullable URI master;
  private boolean hasAnswered;

  Application(ApplicationId id, StagingDirectory staging, Cluster cluster, Invocation invocation) {
    this.id = id;
    this.staging = staging;
    this.cluster = cluster;
    this.invocation = invocation;
  }

  public static Application named(String id, Cluster cluster, Invocation invocation)
      throws IOException {
    if (!id.matches("application_\\d{1,18}_\\d{1,9}")) {
      throw new BadInputException(
          "'" + id + "' is not an application id. `evenkeel status` lists yours.");
    }
    ApplicationId parsed = ApplicationId.fromString(id);
    return new Application(parsed, new StagingArea(invocation).of(parsed), cluster, invocation);
  }

  public ApplicationId id() {
    return id;
  }

  public StagingDirectory staging() {
    return staging;
  }

  /** Every route may be called twice without harm, so this tries until it has an answer. */
  public <Q, A> A call(Route<Q, A> route, Q question) throws IOException {
    return call(route, question, invocation.setting(Settings.START_TIMEOUT));
  }

  <Q, A> A call(Route<Q, A> route, Q question, Duration limit) throws IOException {
    long start = System.nanoTime();
    long runningSince = start;
    String shown = "";
    while (true) {
      String obstacle = "";
      try {
        Optional<A> answer = tryOnce(route, question);
        if (answer.isPresent()) {
          return answer.get();
        }
      } catch (IOException e) {
        master = null;
        obstacle = Failure.causeOf(e);
      }
      Optional<ApplicationReport> report = reportWhileAlive();
      if (report.isPresent()
          && report.get().getYarnApplicationState() != YarnApplicationState.RUNNING) {
        runningSince = System.nanoTime();
        obstacle =
            report.get().getDiagnostics().replaceAll("\\[[^]]*\\d\\d:\\d\\d[^]]*] ?", "").strip();
        obstacle = Diagnostics.essence(obstacle);
      }
      if (!hasAnswered && since(runningSince, FIRST_ANSWER_WAIT)) {
        throw new IOException(
            "Cannot reach the master of "
                + id
                + ". "
                + obstacle
                + "\nOpen a port range to it with "
                + Settings.MASTER_PORTS.key()
                + ", or run the job here with --local.");
      }
      if (since(start, limit)) {
        throw new IOException(
            id
                + " has had no master for "
                + Figures.seconds(limit.toMillis() / 1000.0)
                + ". "
                + obstacle);
      }
      if (since(start, QUIET_WAIT) && !gist(obstacle).equals(shown)) {
        shown = gist(obstacle);
        invocation.console().say(("Waiting for the master of " + id + ". " + obstacle).strip());
      }
      invocation.interruption().pause(since(start, ENDING_WAIT) ? 10 * RETRY_MILLIS : RETRY_MILLIS);
    }
  }

  /** Ends the application: through its master, or through YARN if it has none. */
  public void stop() throws IOException {
    try {
      if (isRunning()) {
        call(ClientRoutes.STOP, new Route.Nothing(), FIRST_ANSWER_WAIT);
        awaitEnd();
      }
    } catch (ApplicationEndedException e) {
      return;
    } catch (IOException e) {
      invocation.console().warn(Failure.causeOf(e));
    }
    if (kill("Stopped by its owner.")) {
      new Salvage(invocation.fileSystems(), staging).discardAll();
      staging.delete();
    }
  }

  /** Whether YARN has a registered master for it. */
  boolean isRunning() throws IOException {
    return reportWhileAlive()
        .map(report -> report.getYarnApplicationState() == YarnApplicationState.RUNNING)
        .orElse(true);
  }

  /** Gives a master that is ending the time to tell YARN and to clear its staging directory. */
  void awaitEnd() throws IOException {
    long start = System.nanoTime();
    while (!staging.isCleared() && !since(start, ENDING_WAIT) && !wasKilled()) {
      invocation.interruption().pause(RETRY_MILLIS / 4);
    }
  }

  /** Returns false if it had ended already. */
  boolean kill(String reason) throws IOException {
    boolean alive = cluster.report(id).map(report -> !Cluster.hasEnded(report)).orElse(false);
    if (alive) {
      cluster.kill(id, reason);
    }
    return alive;
  }

  @Override
  public void close() {
    if (caller != null) {
      caller.close();
    }
  }

  private boolean wasKilled() throws IOException {
    Set<YarnApplicationState> abrupt =
        Set.of(YarnApplicationState.KILLED, YarnApplicationState.FAILED);
    return cluster
        .report(id)
        .map(report -> abrupt.contains(report.getYarnApplicationState()))
        .orElse(true);
  }

  private <Q, A> Optional<A> tryOnce(Route<Q, A> route, Q question) throws IOException {
    if (caller == null) {
      caller = staging.readSecret().map(secret -> new Network(secret).connect()).orElse(null);
    }
    if (master == null) {
      master = staging.readMaster().map(MasterAddress::control).orElse(null);
    }
    if (caller == null || master == null) {
      return Optional.empty();
    }
    A answer = caller.call(master, route, question);
    hasAnswered = true;
    return Optional.of(answer);
  }

  /** Empty while the ResourceManager is away, which a master that has answered can outlive. */
  private Optional<ApplicationReport> reportWhileAlive() throws IOException {
    Optional<ApplicationReport> report;
    try {
      report = cluster.report(id);
    } catch (IOException e) {
      if (hasAnswered) {
        return Optional.empty();
      }
      throw e;
    }
    boolean staged = staging.fileSystem().exists(staging.path());
    if (report.isEmpty() && !staged) {
      throw new BadInputException(
          "YARN does not know " + id + ". `evenkeel status` lists your applications.");
    }
    if (report.isEmpty()) {
      throw new ApplicationEndedException(
          id, FinalApplicationStatus.UNDEFINED.name(), "YARN has forgotten it.");
    }
    if (Cluster.hasEnded(report.get())) {
      throw new ApplicationEndedException(
          id, report.get().getFinalApplicationStatus().name(), report.get().getDiagnostics());
    }
    // Asked again, because its master removes the directory just after it has ended.
    if (!staged && !cluster.report(id).map(Cluster::hasEnded).orElse(true)) {
      throw new BadInputException(
          id
              + " belongs to "
              + report.get().getUser()
              + " and has no directory at "
              + staging.path()
              + ". Only its owner can use it, with the --staging-dir that it was started with.");
    }
    return report;
  }

  /** YARN's diagnostics end in figures that change with every heartbeat. */
  private static String gist(String obstacle) {
    return obstacle.replaceAll("\\d+", "");
  }

  private static boolean since(long startNanos, Duration time) {
    return System.nanoTime() - startNanos > time.toNanos();
  }
}
