package io.evenkeel.client.run;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.cli.ShellWords;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.client.job.Venue;
import io.evenkeel.client.local.LocalVenue;
import io.evenkeel.client.yarn.StagingArea;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.transfer.export.fetch.DataClient;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run's hold on its results directory, from the claim to the index. Where workers cannot reach
 * that directory, they write to a stand-in in the staging area, from which results are fetched.
 */
public final class Run implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Run.class);
  private static final Duration FETCH_TURN = Duration.ofMillis(500);

  private final Invocation invocation;
  private final RunPlan plan;
  private final Claims claims;
  private final String id = UUID.randomUUID().toString();

  /** Where the workers write. */
  private ResultDirectory target;

  private @Nullable Fetcher fetcher;
  private boolean claimed;
  private boolean underWay;

  public Run(Invocation invocation, RunPlan plan) {
    this.invocation = invocation;
    this.plan = plan;
    this.claims = new Claims(invocation);
    this.target = plan.results();
  }

  /** Whether results must be fetched. Staging on a local path means that nodes share our files. */
  public static boolean needsFetching(Invocation invocation, Venue venue, URI results)
      throws IOException {
    return !(venue instanceof LocalVenue)
        && FileSystems.isLocal(results)
        && !new StagingArea(invocation).isLocal();
  }

  /** Takes the directory, and saves what runs that were killed had finished. */
  public void claim(Venue venue) throws IOException {
    ResultDirectory results = plan.results();
    try {
      results.claim(id, claims.self());
    } catch (IOException e) {
      throw new BadInputException(
          results
              + " cannot be written ("
              + Failure.causeOf(e).lines().findFirst().orElse("")
              + "). Choose another place with --results.",
          e);
    }
    boolean fetching = needsFetching(invocation, venue, results.uri());
    for (String other : results.runs()) {
      if (!other.equals(id)) {
        claims.checkHasEnded(results, other);
        Optional<URI> remote = results.remote(other);
        if (remote.isPresent() || fetching) {
          // Release 0.1.0 kept no note of it.
          salvage(other, remote.isPresent() ? remote.get() : standIn(other).path().toUri());
        }
        results.release(other);
      }
    }
    claimed = true;
  }

  /** The job does not have to be followed, unless its results need fetching. */
  public RunningJob submit(Venue venue, BitSet skipped) throws IOException {
    if (needsFetching(invocation, venue, plan.results().uri())) {
      StagingDirectory staging = standIn(id);
      new StagingArea(invocation).create(staging);
      target = new ResultDirectory(invocation.fileSystems(), staging.path().toUri());
      target.claim(id, claims.self());
      plan.results().setRemote(id, target.uri());
      fetcher = new Fetcher(target, plan.results(), id, invocation.interruption());
    }
    ship();
    RunningJob job = venue.submit(plan.request(id, target.uri(), skipped));
    underWay = true;
    String application = job.applicationId();
    if (application != null) {
      retryPolicy().run(() -> target.passClaim(id, claims.self(), application));
    }
    return invocation.arguments().has(SharedOptions.DETACH) ? job : new Followed(job);
  }

  /** A job that may still be running keeps its claim, and its master releases that. */
  @Override
  public void close() throws IOException {
    if (fetcher != null) {
      if (underWay) {
        warnOfUnfetched(id, target);
      }
      fetcher.close();
    }
    if (!claimed) {
      plan.results().release(id);
    } else if (!underWay) {
      // Where workers write to it themselves, their master has usually released it.
      if (plan.results().runs().contains(id)) {
        retryPolicy().run(() -> plan.results().finish(id, plan.commands()));
      }
      if (fetcher != null) {
        new StagingArea(invocation).remove(standIn(id));
      }
    }
  }

  private void salvage(String runId, URI remote) throws IOException {
    ResultDirectory left = new ResultDirectory(invocation.fileSystems(), remote);
    try (Fetcher salvage = new Fetcher(left, plan.results(), id, invocation.interruption())) {
      claims.checkHasEnded(left, runId);
      salvage.fetchAll();
    } catch (IOException | Interruption.Interrupted e) {
      warnOfUnfetched(runId, left);
      throw e;
    }
    new StagingArea(invocation).remove(new StagingDirectory(invocation.fileSystems(), remote));
  }

  private void warnOfUnfetched(String runId, ResultDirectory remote) {
    String copy = plan.results() + "-" + runId;
    invocation
        .console()
        .warn(
            """
            Results that have not been fetched are kept in %s. The next run with %s fetches them, \
            and skips the commands that succeeded. To copy them without running anything:
              %s\
            """
                .formatted(
                    remote,
                    ShellWords.join(List.of("--results", "file://" + plan.results())),
                    ShellWords.join(
                        List.of("evenkeel", "export", "--local", remote.toString(), copy))));
  }

  private RetryPolicy retryPolicy() {
    return invocation.fileSystems().retryPolicy().cancelledBy(invocation.interruption()::check);
  }

  private StagingDirectory standIn(String runId) throws IOException {
    return new StagingArea(invocation).directory("run-" + runId);
  }

  /** Copies even what workers could read in place, so that every command sees the same version. */
  private void ship() throws IOException {
    RunInputs inputs = new RunInputs(invocation);
    for (int number = 0; number < plan.cargo().size(); number++) {
      try (InputStream in = inputs.open(plan.cargo().get(number).source());
          OutputStream out = target.files().createReplicated(target.shipped(id, number))) {
        byte[] chunk = new byte[1 << 20];
        for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
          invocation.interruption().check();
          out.write(chunk, 0, length);
        }
      }
    }
  }

  private final class Followed implements RunningJob {
    private final RunningJob job;

    Followed(RunningJob job) {
      this.job = job;
    }

    @Override
    public String id() {
      return job.id();
    }

    @Override
    public @Nullable String applicationId() {
      return job.applicationId();
    }

    @Override
    public JobStatus watch() throws IOException {
      try {
        if (fetcher != null) {
          fetcher.fetchFor(FETCH_TURN);
        }
      } catch (IOException e) {
        // A log that is being written cannot always be read, and the last fetch will say so.
        LOG.warn("Cannot fetch results yet", e);
      }
      return job.watch();
    }

    @Override
    public JobHistory history() throws IOException {
      return job.history();
    }

    @Override
    public JobStatus cancel() throws IOException {
      return job.cancel();
    }

    @Override
    public LeaseResponse exchange(LeaseRequest exchange) throws IOException {
      return job.exchange(exchange);
    }

    @Override
    public DataClient openDataClient() throws IOException {
      return job.openDataClient();
    }

    @Override
    public void conclude(JobStatus ending) throws IOException {
      job.conclude(ending);
      if (fetcher != null) {
        retryPolicy().run(fetcher::fetchAll);
      }
      underWay = false;
    }
  }
}
