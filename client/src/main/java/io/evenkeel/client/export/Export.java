package io.evenkeel.client.export;

import io.evenkeel.client.cli.Failed;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.export.output.DiskDestination;
import io.evenkeel.client.export.output.StreamDestination;
import io.evenkeel.client.export.source.SourceTree;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.client.export.transfer.Conveyor;
import io.evenkeel.client.export.transfer.Throttle;
import io.evenkeel.client.job.Follower;
import io.evenkeel.client.job.Report;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.Threads;
import io.evenkeel.common.chronicle.Chronicle;
import io.evenkeel.common.chronicle.JobRecord;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.job.ExportRequest;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.text.Figures;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of an export. A thread of its own lists the sources, waits for the files and commits,
 * while the caller's thread keeps up the exchange with the job, if there has to be one.
 */
public final class Export implements Closeable {
  /** Time for the listing to find what the job is sized by, and most refusals, before it starts. */
  private static final Duration HEAD_START = Duration.ofSeconds(1);

  private static final long POLL_MILLIS = 5;
  private static final long CLOSING_MILLIS = 10_000;

  private final Options options;
  private final Invocation invocation;
  private final Optional<Report> page;
  private final Tally tally;
  private final SourceTree sources;
  private final Destination destination;
  private final Backlog backlog = new Backlog();
  private final Semaphore news = new Semaphore(0);
  private final CompletableFuture<Optional<Failure>> verdict = new CompletableFuture<>();
  private final Thread planner = Threads.daemon("export", this::plan);
  private final long startNanos = System.nanoTime();

  /**
   * Refuses what it can at once, and begins to list.
   *
   * @param dryRun takes the lines of a dry run, and is null for a real one
   */
  public Export(
      Options options,
      Invocation invocation,
      Optional<Report> page,
      @Nullable Consumer<String> dryRun)
      throws IOException {
    this.page = page;
    this.options = options;
    this.invocation = invocation;
    tally = new Tally(invocation.console()::warn);
    sources = new SourceTree(invocation.fileSystems(), options.filter(), options.delete(), tally);
    destination =
        options.toStandardOutput()
            ? new StreamDestination(
                sources.expand(options.sources()),
                sources,
                tally,
                invocation.console().bytes(),
                news::release,
                reason -> verdict.complete(Optional.of(Failure.fatal(reason))))
            : new DiskDestination(options, sources, invocation.configuration(), tally, dryRun);
    planner.start();
  }

  /** Submits a job only if some bytes must be sent. A failure is thrown with its report. */
  public ExportReport run(Venue venue) throws IOException {
    while (!verdict.isDone()
        && (backlog.isEmpty() || (!backlog.isComplete() && age().compareTo(HEAD_START) < 0))) {
      invocation.interruption().pause(POLL_MILLIS);
    }
    ExportReport report = verdict.isDone() ? withoutJob() : transfer(venue);
    Failure failure = report.job().failure();
    if (failure != null) {
      if (failure.kind() != Failure.Kind.BAD_INPUT) {
        invocation.console().say(report.counts());
      }
      throw new Failed(failure, report.json());
    }
    return report;
  }

  /** Stops the listing, and leaves what has arrived for the next run. */
  @Override
  public void close() throws IOException {
    planner.interrupt();
    try (destination) {
      planner.join(CLOSING_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private ExportReport transfer(Venue venue) throws IOException {
    RunningJob job = venue.submit(request());
    Throttle throttle = new Throttle(invocation.setting(Settings.BANDWIDTH));
    Conveyor conveyor = new Conveyor(backlog, destination, throttle, tally, news);
    JobStatus ending =
        new Follower(invocation, page)
            .attend(
                job,
                () -> {
                  try (ExportProgress progress = new ExportProgress(invocation.console(), tally)) {
                    conveyor.run(
                        job,
                        verdict,
                        () -> {
                          invocation.interruption().check();
                          progress.show(backlog.isComplete());
                        });
                  }
                });
    return new ExportReport(job.applicationId(), ending, tally);
  }

  private ExportReport withoutJob() {
    Failure failure = verdict.join().orElse(null);
    JobStatus status =
        new JobStatus(
            "",
            request().describe(),
            invocation.setting(Settings.POLICY),
            failure == null ? JobState.SUCCEEDED : JobState.FAILED,
            1,
            age().toMillis() / 1000.0,
            null,
            0,
            0,
            tally.figures(),
            List.of(),
            failure);
    if (failure == null || failure.kind() != Failure.Kind.BAD_INPUT) {
      page.ifPresent(file -> file.write(null, new JobRecord(status, Chronicle.empty()), false));
    }
    return new ExportReport(null, status, tally);
  }

  private ExportRequest request() {
    return new ExportRequest(
        options.sources(), options.destination(), backlog.hosts(), tally.wantedBytes());
  }

  private void plan() {
    try {
      destination.plan(backlog);
      backlog.complete();
      news.release();
      tally.awaitSettled();
      sources.reportChanges();
      if (tally.faults().isEmpty() && !verdict.isDone()) {
        destination.commit();
      }
      verdict.complete(tally.faults().isEmpty() ? Optional.empty() : Optional.of(incomplete()));
    } catch (FileSystemException e) {
      verdict.complete(Optional.of(Failure.fatal(e.getFile() + ": " + Reasons.of(e) + ".")));
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      verdict.complete(Optional.of(Failure.of(e)));
    }
  }

  private Failure incomplete() {
    long failed = tally.count(Tally.Figure.FAILED);
    return Failure.fatal(
        "The export is incomplete: "
            + (failed > 0 ? Figures.count(failed, "file") + " failed." : "its source is changing.")
            + (options.delete() ? " Nothing was deleted." : "")
            + (options.toStandardOutput() ? "" : " The same command sends only what is missing."));
  }

  private Duration age() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }
}
