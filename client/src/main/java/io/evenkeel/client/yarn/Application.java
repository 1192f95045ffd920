package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.journal.RequestFiles;
import io.evenkeel.appmaster.master.ApplicationOutcome;
import io.evenkeel.appmaster.master.ClientRoutes;
import io.evenkeel.appmaster.master.KilledApplication;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Release;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.ApplicationHeader;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;

/**
 * An application on YARN. Calls wait for its master, and follow it from one attempt to the next.
 */
public final class Application implements AutoCloseable {
  private static final long POLL_MILLIS = 25;
  private static final Duration STOP_WAIT = Duration.ofSeconds(10);
  private static final Duration ENDING_WAIT = Duration.ofSeconds(30);

  private final ApplicationId id;
  private final StagingDirectory staging;
  private final Cluster cluster;
  private final Invocation invocation;
  private final MasterLine line;
  private final MonotonicClock clock = MonotonicClock.pauseAware().startTicking();
  private boolean pageAnnounced;

  Application(ApplicationId id, StagingDirectory staging, Cluster cluster, Invocation invocation) {
    this.id = id;
    this.staging = staging;
    this.cluster = cluster;
    this.invocation = invocation;
    this.line = new MasterLine(staging);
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
    MasterWait wait = new MasterWait(id, limit, line.hasAnswered(), clock, invocation);
    while (true) {
      try {
        return line.call(route, question);
      } catch (IOException e) {
        wait.pause(reportWhileAlive(), e);
      }
    }
  }

  /** Gives a job to a standing application. */
  void submit(JobSubmission job) throws IOException {
    RequestFiles requests = new RequestFiles(invocation.fileSystems());
    JobSubmission sent;
    try {
      sent = requests.offload(job, staging);
    } catch (FileNotFoundException e) {
      // YARN can tell why the staging directory is missing.
      reportWhileAlive();
      throw e;
    }
    try {
      call(ClientRoutes.SUBMIT, sent);
    } catch (BadInputException | ApplicationEndedException refusal) {
      // After any other failure the master may have the job, and a new one would need its request.
      requests.delete(sent.request());
      throw refusal;
    }
  }

  /** Says once where the page is, after a call has been answered. {@code jobId} may be empty. */
  public void announcePage(String jobId) {
    Optional<URI> page = pageAnnounced ? Optional.empty() : line.page();
    if (page.isPresent()) {
      pageAnnounced = true;
      String address = page.get() + (jobId.isEmpty() ? "" : "#" + jobId);
      invocation.console().say("Watch it at " + address);
      invocation.console().note("page", address);
    }
  }

  /** Requests differ from release to release, so only its own may give it jobs. */
  void requireSameRelease() throws IOException {
    Optional<ApplicationHeader> other =
        staging.readHeader().filter(ApplicationHeader::isOfAnotherRelease);
    if (other.isPresent()) {
      throw new BadInputException(
          ("%s runs release %s and takes no jobs from this client of %s, so use a client of its"
                  + " release, or start another application with `evenkeel start`.")
              .formatted(id, other.get().release(), Release.VERSION));
    }
  }

  /** The job that it exists for. A standing application has none. */
  Optional<String> ownJob() throws IOException {
    return staging.readHeader().flatMap(ApplicationHeader::jobId);
  }

  /** From its master or, once it has ended, from what that left behind. */
  String latestJob() throws IOException {
    List<String> jobs;
    try {
      jobs = ids(call(ClientRoutes.STATUS, new Route.Empty()).jobs());
    } catch (ApplicationEndedException e) {
      Optional<ApplicationOutcome> outcome = ApplicationOutcome.readFrom(staging);
      jobs =
          outcome.isPresent()
              ? ids(outcome.get().jobs())
              : KilledApplication.open(invocation.fileSystems(), staging).jobIds();
      if (jobs.isEmpty()) {
        throw e;
      }
    }
    if (jobs.isEmpty()) {
      throw new BadInputException(id + " has had no job. Submit one with --app and --detach.");
    }
    return jobs.get(jobs.size() - 1);
  }

  /** Ends the application: through its master, or through YARN if it has none. */
  public void stop() throws IOException {
    try {
      if (isRunning()) {
        call(ClientRoutes.STOP, new Route.Empty(), STOP_WAIT);
        awaitEnd();
      }
    } catch (ApplicationEndedException e) {
      return;
    } catch (IOException e) {
      invocation.console().warn(Failure.causeOf(e));
    }
    if (kill("Stopped by its owner.")) {
      try {
        KilledApplication.open(invocation.fileSystems(), staging).discardAll();
        staging.delete();
      } catch (JobFailedException unfinishedCommit) {
        invocation.console().warn(Failure.of(unfinishedCommit).message());
      }
    }
  }

  /** Whether YARN has a registered master for it. */
  public boolean isRunning() throws IOException {
    return reportWhileAlive()
        .map(report -> report.getYarnApplicationState() == YarnApplicationState.RUNNING)
        .orElse(true);
  }

  /** Gives a master that is ending the time to tell YARN and to clear its staging directory. */
  void awaitEnd() throws IOException {
    BooleanSupplier expired = deadlineAfter(ENDING_WAIT);
    while (!staging.isCleared() && !expired.getAsBoolean() && !wasKilled()) {
      invocation.interruption().pause(POLL_MILLIS);
    }
  }

  /** Time for which this client is suspended does not count. */
  BooleanSupplier deadlineAfter(Duration time) {
    return clock.deadlineAfter(time);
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
    line.close();
    clock.close();
  }

  private boolean wasKilled() throws IOException {
    Set<YarnApplicationState> abrupt =
        Set.of(YarnApplicationState.KILLED, YarnApplicationState.FAILED);
    return cluster
        .report(id)
        .map(report -> abrupt.contains(report.getYarnApplicationState()))
        .orElse(true);
  }

  /** Empty while the ResourceManager is away, which a master that has answered can outlive. */
  private Optional<ApplicationReport> reportWhileAlive() throws IOException {
    Optional<ApplicationReport> report;
    try {
      report = cluster.report(id);
    } catch (IOException e) {
      if (line.hasAnswered()) {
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

  private static List<String> ids(List<JobStatus> jobs) {
    return jobs.stream().map(JobStatus::id).toList();
  }
}
