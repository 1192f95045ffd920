package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.master.ApplicationOutcome;
import io.evenkeel.appmaster.master.ClientRoutes;
import io.evenkeel.appmaster.master.KilledApplication;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.transfer.export.fetch.DataClient;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job in an application on YARN, which may end with the job or before it. */
public final class RemoteJob implements RunningJob {
  private static final Duration CANCEL_WAIT = Duration.ofSeconds(15);

  private final Application application;
  private final String id;
  private final boolean ownsApplication;
  private final @Nullable Transfers transfers;
  private final Invocation invocation;

  /** Until a master has the job and keeps its time, {@code --timeout} is this client's to keep. */
  private Duration patience;

  RemoteJob(
      Application application,
      String id,
      boolean ownsApplication,
      @Nullable Transfers transfers,
      Invocation invocation) {
    this.application = application;
    this.id = id;
    this.ownsApplication = ownsApplication;
    this.transfers = transfers;
    this.invocation = invocation;
    Duration timeout = invocation.setting(Settings.TIMEOUT);
    Duration start = invocation.setting(Settings.START_TIMEOUT);
    this.patience = timeout.isZero() || start.compareTo(timeout) < 0 ? start : timeout;
  }

  /**
   * Finds a job that another command submitted: the named one, or else the application's latest.
   */
  public static RemoteJob find(Application application, Optional<String> id, Invocation invocation)
      throws IOException {
    Optional<String> own = application.ownJob();
    Optional<String> known = id.or(() -> own);
    String job = known.isPresent() ? known.get() : application.latestJob();
    return new RemoteJob(application, job, own.equals(Optional.of(job)), null, invocation);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String applicationId() {
    return application.id().toString();
  }

  /** What names this job to {@code wait} and {@code cancel}. */
  public String reference() {
    return ownsApplication ? applicationId() : applicationId() + "/" + id;
  }

  @Override
  public JobStatus watch() throws IOException {
    try {
      JobStatus status =
          application.call(ClientRoutes.WATCH, new ClientRoutes.Watch(id, WATCH_MILLIS), patience);

      patience = invocation.setting(Settings.START_TIMEOUT);
      application.announcePage(id);
      return status;
    } catch (ApplicationEndedException e) {
      return afterTheEnd(e.failure());
    }
  }

  @Override
  public LeaseResponse exchange(LeaseRequest exchange) throws IOException {
    try {
      LeaseResponse leases = application.call(ClientRoutes.EXCHANGE, exchange, patience);
      patience = invocation.setting(Settings.START_TIMEOUT);
      application.announcePage(id);
      return leases;
    } catch (ApplicationEndedException e) {
      return new LeaseResponse(exchange.epoch(), List.of(), false);
    }
  }

  @Override
  public DataClient openDataClient() throws IOException {
    return new RemoteDataClient(application.staging(), invocation);
  }

  @Override
  public JobHistory history() throws IOException {
    if (ownsApplication) {
      application.awaitEnd();
      return chronicleLeftBehind();
    }
    try {
      return application.call(ClientRoutes.RECORD, new ClientRoutes.JobId(id)).history();
    } catch (ApplicationEndedException e) {
      return chronicleLeftBehind();
    }
  }

  @Override
  public JobStatus cancel() throws IOException {
    try {
      return requestCancel();
    } catch (IOException | RuntimeException e) {
      if (transfers != null) {
        transfers.abandon();
      }
      throw e;
    }
  }

  private JobStatus requestCancel() throws IOException {
    Failure cancelled = Failure.fatal("The job was cancelled.");
    try {
      if (!ownsApplication || application.isRunning()) {
        JobStatus status =
            application.call(ClientRoutes.CANCEL, new ClientRoutes.JobId(id), CANCEL_WAIT);
        while (!status.state().hasEnded()) {
          status = watch();
        }
        return status;
      }
    } catch (ApplicationEndedException e) {
      return afterTheEnd(e.failure());
    } catch (IOException e) {
      if (!ownsApplication) {
        throw e;
      }
    }
    application.kill(cancelled.message());
    JobStatus status = afterTheEnd(cancelled);
    return cancelled.equals(status.failure())
        ? status.endedAs(JobState.CANCELLED, cancelled)
        : status;
  }

  @Override
  public void conclude(JobStatus ending) throws IOException {
    StagingArea area = new StagingArea(invocation);
    try (Closeable ownApplication = () -> endOwnApplication(area)) {
      if (transfers != null) {
        transfers.conclude(ending, applicationId());
      } else {
        // The client that submitted the job has not fetched its result, and may have been killed.
        Optional<StagedResult> staged = StagedResult.find(area.result(application.id(), id));
        if (staged.isPresent() && staged.get().exists()) {
          invocation.console().warn(staged.get().instructions());
        }
      }
    }
  }

  /** Only warns if it cannot: the job has ended, and its master ends by itself. */
  private void endOwnApplication(StagingArea area) {
    if (!ownsApplication) {
      return;
    }
    try {
      application.awaitEnd();
      application.kill("Its job has ended.");
      area.remove(application.staging());
    } catch (IOException e) {
      invocation
          .console()
          .warn("Cannot clean up after " + applicationId() + ": " + Failure.causeOf(e));
    }
  }

  private JobHistory chronicleLeftBehind() throws IOException {
    return ApplicationOutcome.readFrom(application.staging())
        .map(outcome -> outcome.histories().get(id))
        .orElseGet(JobHistory::empty);
  }

  /** The job's ending from what its master left: an outcome, or after a kill only a journal. */
  private JobStatus afterTheEnd(Failure cause) throws IOException {
    Optional<ApplicationOutcome> outcome = ApplicationOutcome.readFrom(application.staging());
    Optional<JobStatus> recorded =
        outcome.isPresent()
            ? outcome.get().jobs().stream().filter(job -> job.id().equals(id)).findFirst()
            : KilledApplication.open(invocation.fileSystems(), application.staging())
                .settle(id, cause);
    return recorded.orElseGet(
        () -> JobStatus.neverStarted(id, outcome.map(ApplicationOutcome::failure).orElse(cause)));
  }
}
