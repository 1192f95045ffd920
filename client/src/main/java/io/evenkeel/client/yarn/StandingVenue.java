package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.journal.LineSplitter;
import io.evenkeel.appmaster.master.ApplicationOutcome;
import io.evenkeel.appmaster.master.ClientRoutes;
import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.client.cli.Failed;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.Security;
import io.evenkeel.client.job.Submissions;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.ApplicationSpec;
import io.evenkeel.common.staging.TokenStore;
import io.evenkeel.transfer.protocol.DataRoutes;
import io.evenkeel.transfer.source.Entry;
import io.evenkeel.transfer.source.Lister;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Runs jobs in a standing application, beside other clients' jobs. */
public final class StandingVenue implements Venue {
  private static final int DEFAULT_WORKERS = 2;
  private static final long POLL_MILLIS = 100;

  /** The wait for the next worker, after which the application is ready with those that it has. */
  private static final Duration NEXT_WORKER_WAIT = Duration.ofSeconds(20);

  private final Invocation invocation;
  private final Cluster cluster;
  private final Application application;

  private StandingVenue(Invocation invocation, Cluster cluster, Application application) {
    this.invocation = invocation;
    this.cluster = cluster;
    this.application = application;
  }

  public static StandingVenue named(String applicationId, Invocation invocation)
      throws IOException {

    Cluster cluster = new Cluster(invocation.configuration());
    return new StandingVenue(
        invocation, cluster, Application.named(applicationId, cluster, invocation));
  }

  /** The same, but refuses an application to which this client cannot submit. */
  public static StandingVenue forJobs(String applicationId, Invocation invocation)
      throws IOException {
    StandingVenue venue = named(applicationId, invocation);
    try {
      venue.application.requireSameRelease();
      return venue;
    } catch (IOException | RuntimeException e) {
      venue.close();
      throw e;
    }
  }

  /** Starts an application and waits for its workers. If that fails, nothing is left running. */
  public static StandingVenue start(Invocation invocation) throws IOException {
    return start(invocation, null);
  }

  /** The same, for one that serves a directory if {@code served} is not null. */
  public static StandingVenue start(Invocation invocation, @Nullable URI served)
      throws IOException {
    Cluster cluster = new Cluster(invocation.configuration());
    int workers = invocation.setting(Settings.WORKERS).orElse(DEFAULT_WORKERS);
    Application application =
        new Submitter(invocation, cluster, new StagingArea(invocation))
            .submit(cluster.newApplication(), workers, null, served);
    StandingVenue venue = new StandingVenue(invocation, cluster, application);
    try {
      venue.awaitWorkers();
      return venue;
    } catch (IOException | RuntimeException e) {
      application.kill("Its client gave up waiting for it.");
      application.awaitEnd();
      Optional<Failure> cause =
          ApplicationOutcome.readFrom(application.staging()).map(ApplicationOutcome::failure);
      application.staging().delete();
      if (e instanceof ApplicationEndedException ended) {
        throw new Failed(
            cause.orElse(ended.failure()), Map.of("applicationId", application.id().toString()));
      }
      throw e;
    }
  }

  public Application application() {
    return application;
  }

  @Override
  public Capacity capacityFor(JobRequest request) throws IOException {
    ApplicationStatus status = status();
    return new Capacity(status.workerShape(), Math.max(1, status.wantedWorkers()));
  }

  @Override
  public RemoteJob submit(JobRequest request) throws IOException {
    StagingArea area = new StagingArea(invocation);
    String id = Submissions.newId();
    Optional<ApplicationSpec> spec = application.staging().readSpec();
    Map<String, String> defaults = spec.map(ApplicationSpec::jobDefaults).orElse(Map.of());
    requireTlsIfAsked();
    if (spec.isPresent()) {
      shelveTokens(spec.get(), request.paths());
    }
    Transfers transfers =
        new Transfers(invocation.withDefaults(defaults), area, application.id(), id);
    try {
      application.submit(transfers.send(request, this));
      application.announcePage(id);
      return new RemoteJob(application, id, false, transfers, invocation);
    } catch (IOException | RuntimeException e) {
      transfers.discard();
      if (e instanceof ApplicationEndedException) {
        throw new BadInputException(e.getMessage() + "\nStart another with `evenkeel start`.", e);
      }
      throw e;
    }
  }

  public ApplicationStatus status() throws IOException {
    return application.call(ClientRoutes.STATUS, new Route.Empty());
  }

  /** Makes a call that only a serving application answers. */
  public <Q, A> A callGateway(Route<Q, A> route, Q question) throws IOException {
    String remedy = "Start one with `evenkeel start --serve DIR`.";
    try {
      if (status().service() == null) {
        throw new BadInputException(application.id() + " is not a serving application. " + remedy);
      }
      return application.call(route, question);
    } catch (ApplicationEndedException e) {
      throw new BadInputException(e.getMessage() + "\n" + remedy, e);
    }
  }

  /** The master's listing of a path or a pattern. */
  public void list(URI path, Lister.Visitor visitor) throws IOException {
    try {
      status();
    } catch (ApplicationEndedException e) {
      throw new BadInputException(e.getMessage() + "\nStart another with `evenkeel start`.", e);
    }
    try (RemoteDataClient client = new RemoteDataClient(application.staging(), invocation)) {
      client.callMaster(
          DataRoutes.LIST,
          new DataRoutes.Listing(path),
          new LineSplitter(line -> visitor.visit(Json.read(line, Entry.class)))::write);
    }
  }

  @Override
  public void close() {
    application.close();
    cluster.close();
  }

  private void requireTlsIfAsked() throws IOException {
    if (invocation.setting(Settings.TLS).orElse(false)
        && application
            .staging()
            .readSecret()
            .filter(secret -> secret.tls().isEmpty())
            .isPresent()) {
      throw new BadInputException(
          application.id()
              + " was started without --tls, so its traffic is not encrypted. Start another with"
              + " it.");
    }
  }

  /** Leaves tokens for the file systems that the application did not start with. */
  private void shelveTokens(ApplicationSpec spec, List<URI> paths) throws IOException {
    for (URI root : TokenStore.rootsOf(paths)) {
      if (UserGroupInformation.isSecurityEnabled() && !spec.fileSystems().contains(root)) {
        Credentials tokens = new Credentials();
        Security.addTokens(invocation, root, tokens);
        new TokenStore(application.staging()).put(root, tokens);
      }
    }
  }

  private void awaitWorkers() throws IOException {
    ApplicationStatus status = status();
    int seen = 0;
    BooleanSupplier expired = application.deadlineAfter(NEXT_WORKER_WAIT);
    while (status.workers().size() < status.wantedWorkers() && !expired.getAsBoolean()) {
      invocation.interruption().pause(POLL_MILLIS);
      status = status();
      if (status.workers().size() > seen) {
        seen = status.workers().size();
        expired = application.deadlineAfter(NEXT_WORKER_WAIT);
      }
    }
    int missing = status.wantedWorkers() - status.workers().size();
    invocation
        .console()
        .say(
            "Ready with "
                + Quantities.count(status.workers().size(), "worker")
                + (missing > 0 ? ", and " + missing + " more as YARN finds room." : "."));
    application.announcePage("");
  }
}
