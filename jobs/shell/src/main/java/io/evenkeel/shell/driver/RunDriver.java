package io.evenkeel.shell.driver;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.JobDriver;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.command.ShellWords;
import io.evenkeel.shell.job.RunRequest;
import io.evenkeel.shell.results.FullDisk;
import io.evenkeel.shell.results.OutputDirectory;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.net.NetUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The client's side of a run, which holds the results directory from its claim to the index. If
 * workers cannot reach that directory, they write to one in the staging area, and this fetches.
 *
 * <p>Each run writes its claim and then looks for others, so of two that start together, at least
 * one refuses. A claim names a process or an application, and ends with it.
 */
public final class RunDriver implements JobDriver, Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(RunDriver.class);
  private static final Duration FETCH_TIME = Duration.ofMillis(500);
  private static final Pattern PROCESS = Pattern.compile("(\\d{1,18})@(.*)");
  private static final Pattern APPLICATION = Pattern.compile("application_\\d+_\\d+");

  private final Context context;
  private final RunPlan plan;
  private final ResultDirectory results;
  private final RetryPolicy retry;
  private final String host = NetUtils.getLocalHostname().replaceAll("/.*", "");
  private final String self = ProcessHandle.current().pid() + "@" + host;

  /** The claim and the job share it, so that a later run can find this one in a journal. */
  private final String id = JobSubmission.newId();

  /** Where the workers write. */
  private ResultDirectory target;

  private @Nullable ResultFetcher fetcher;
  private boolean claimed;
  private boolean running;
  private boolean warnedOfFullDisk;

  public RunDriver(RunPlan plan, Context context) {
    this.context = context;
    this.plan = plan;
    this.results = plan.results();
    this.target = results;
    this.retry = context.fileSystems().retryPolicy().cancelledBy(context::checkInterrupted);
  }

  public RunPlan plan() {
    return plan;
  }

  /**
   * Claims the results, and returns the request for the commands that have not succeeded before, if
   * there are any.
   */
  public Optional<RunRequest> start() throws IOException {
    claim();
    BitSet skipped = plan.succeededLines();
    // Only under the claim is it certain what the earlier runs have published.
    plan.checkOutputs(skipped);
    context.say("Results go to " + results + ".");
    if (!skipped.isEmpty()) {
      context.say(
          "Skipping %s that succeeded before."
              .formatted(Quantities.count(skipped.cardinality(), "command")));
    }
    return skipped.cardinality() < plan.commands().size()
        ? Optional.of(prepare(skipped))
        : Optional.empty();
  }

  /** Takes the directory, and saves what runs that were killed had finished. */
  private void claim() throws IOException {
    try {
      results.claim(id, self);
      if (context.workersCanReach(results.uri())) {
        // Results that are fetched need none, since they stay in the staging area until logged.
        results.reserveRoom(id);
      }
    } catch (IOException e) {
      throw new BadInputException(
          "%s cannot be written (%s). Choose another place with --results."
              .formatted(results, Failure.causeOf(e).lines().findFirst().orElse("")),
          e);
    }
    List<String> others = results.runs().stream().filter(other -> !other.equals(id)).toList();
    for (String other : others) {
      requireEnded(results, other);
    }
    for (String other : others) {
      recover(results, other);
      Optional<URI> remote = results.remote(other);
      if (remote.isPresent() || !context.workersCanReach(results.uri())) {
        // Release 0.1.0 kept no note of it.
        fetchEarlier(other, remote.isPresent() ? remote.get() : stagingPath(other));
      }
      Optional<URI> outputs = plan.options().outputs();
      if (outputs.isPresent()) {
        new OutputDirectory(context.fileSystems(), outputs.get(), other).discardPending();
      }
      results.release(other);
    }
    claimed = true;
  }

  /** Uploads the files to ship, and returns the request for the lines that are not skipped. */
  private RunRequest prepare(BitSet skipped) throws IOException {
    if (plan.outputs().isPresent()) {
      plan.outputs().get().makeDirectory();
    }
    if (!context.workersCanReach(results.uri())) {
      context.createStaging(stagingPath(id));
      target = new ResultDirectory(context.fileSystems(), stagingPath(id));
      target.claim(id, self);
      results.setRemote(id, target.uri());
      fetcher = new ResultFetcher(target, results, id, context::checkInterrupted);
    }
    // Even what workers could read in place is copied, so that every command sees one version.
    int number = 0;
    for (URI file : plan.files()) {
      upload(file, number++);
    }
    // An archive may be large, so workers check instead that it has not changed.
    List<RunOptions.Archive> archives = new ArrayList<>();
    for (RunOptions.Archive archive : plan.options().archives()) {
      URI source = archive.location();
      URI location = context.workersCanReach(source) ? source : upload(source, number++);
      archives.add(new RunOptions.Archive(archive.name(), archive.source(), location));
    }
    return plan.request(id, target.uri(), skipped, archives);
  }

  private URI upload(URI source, int number) throws IOException {
    try (InputStream in = new RunInputs(context).open(source);
        OutputStream out = target.files().createReplicated(target.shipped(id, number))) {
      NamedFiles.copy(in, out, context::checkInterrupted);
    }
    return target.files().resolve(target.shipped(id, number));
  }

  @Override
  public String jobId() {
    return id;
  }

  @Override
  public void onSubmitted(@Nullable String applicationId) throws IOException {
    running = true;
    if (applicationId != null) {
      retry.run(() -> target.passClaim(id, self, applicationId));
    }
  }

  @Override
  public void poll() {
    try {
      if (fetcher != null) {
        fetcher.fetchFor(FETCH_TIME);
      }
    } catch (IOException e) {
      // A log that is being written cannot always be read, and the last fetch will say so.
      LOG.warn("Cannot fetch results yet", e);
      if (FullDisk.isCauseOf(e) && !warnedOfFullDisk) {
        warnedOfFullDisk = true;
        context.warn(
            "There is no room for results here: %s. The job goes on, and they are fetched once there is."
                .formatted(Failure.causeOf(e)));
      }
    }
  }

  @Override
  public void onEnded() throws IOException {
    if (fetcher != null) {
      retry.run(fetcher::fetchAll);
    }
    running = false;
  }

  /** A job that may still be running keeps its claim, and its master releases that. */
  @Override
  public void close() throws IOException {
    if (fetcher != null) {
      if (running) {
        warnOfUnfetched(id, target);
      }
      fetcher.close();
    }
    if (!claimed) {
      results.release(id);
    } else if (!running) {
      // Where workers write to it themselves, their master has usually released it.
      if (results.runs().contains(id)) {
        retry.run(() -> results.finish(id, plan.commands()));
      }
      if (fetcher != null) {
        context.removeStaging(target.uri());
      }
    }
  }

  private void requireEnded(ResultDirectory directory, String runId) throws IOException {
    String owner = directory.owner(runId).orElse(null);
    if (owner == null) {
      return;
    }
    Matcher process = PROCESS.matcher(owner);
    boolean mayBeRunning =
        process.matches()
            ? !process.group(2).equals(host)
                || ProcessHandle.of(Long.parseLong(process.group(1))).isPresent()
            : !APPLICATION.matcher(owner).matches() || context.mayBeRunning(owner);
    if (mayBeRunning) {
      throw new BadInputException(
          "%1$s is in use by a run in %2$s. Wait for it or choose another --results. If it has ended, delete %1$s/%3$s."
              .formatted(
                  directory, process.matches() ? "process " + owner : owner, directory.run(runId)));
    }
  }

  /** Publishes the results that an ended run has only in its application's journal. */
  private void recover(ResultDirectory directory, String runId) throws IOException {
    Optional<String> application = directory.owner(runId).filter(APPLICATION.asMatchPredicate());
    if (application.isPresent()) {
      context.recover(application.get(), runId);
    }
  }

  private void fetchEarlier(String runId, URI remote) throws IOException {
    ResultDirectory earlier = new ResultDirectory(context.fileSystems(), remote);
    requireEnded(earlier, runId);
    try (ResultFetcher rest = new ResultFetcher(earlier, results, id, context::checkInterrupted)) {
      recover(earlier, runId);
      rest.fetchAll();
    } catch (IOException | RuntimeException e) {
      warnOfUnfetched(runId, earlier);
      throw e;
    }
    context.removeStaging(remote);
  }

  private void warnOfUnfetched(String runId, ResultDirectory remote) {
    context.warn(
        """
        Results that have not been fetched are kept in %s. The next run with %s fetches them, \
        and skips the commands that succeeded. To copy them without running anything:
          %s\
        """
            .formatted(
                remote,
                ShellWords.join("--results", "file://" + results),
                ShellWords.join(
                    "evenkeel", "export", "--local", remote.toString(), results + "-" + runId)));
  }

  private URI stagingPath(String runId) throws IOException {
    return context.stagingPath("run-" + runId);
  }
}
