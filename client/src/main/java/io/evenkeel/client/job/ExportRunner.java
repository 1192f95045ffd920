package io.evenkeel.client.job;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.history.JobRecord;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Failed;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.transfer.export.ExportListener;
import io.evenkeel.transfer.export.ExportOptions;
import io.evenkeel.transfer.export.Exporter;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs an {@link Exporter} for the command line: it submits the job, shows progress and reports.
 */
public final class ExportRunner implements Closeable {
  private static final long POLL_MILLIS = 5;

  private final Invocation invocation;
  private final Optional<Report> page;
  private final Exporter exporter;

  private record ConsoleListener(Console console, @Nullable Consumer<String> dryRun)
      implements ExportListener {
    @Override
    public void warn(String message) {
      console.warn(message);
    }

    @Override
    public void planned(String change) {
      Objects.requireNonNull(dryRun).accept(change);
    }

    @Override
    public PrintStream standardOutput() {
      return console.bytes();
    }
  }

  /**
   * Refuses what it can at once, and begins to list.
   *
   * @param dryRun takes the lines of a dry run, and is null for a real one
   */
  public ExportRunner(
      ExportOptions options,
      Invocation invocation,
      Optional<Report> page,
      @Nullable Consumer<String> dryRun)
      throws IOException {
    this.invocation = invocation;
    this.page = page;
    this.exporter =
        new Exporter(
            options,
            dryRun != null,
            invocation.configuration(),
            new ConsoleListener(invocation.console(), dryRun));
  }

  /** Submits a job only if some bytes must be sent. A failure is thrown with its report. */
  public ExportReport run(Venue venue) throws IOException {
    while (!exporter.isDone() && !exporter.isReadyForJob()) {
      invocation.interruption().pause(POLL_MILLIS);
    }
    ExportReport report = exporter.isDone() ? reportWithoutJob() : runJob(venue);
    Failure failure = report.job().failure();
    if (failure != null) {
      if (failure.kind() != Failure.Kind.BAD_INPUT) {
        invocation.console().say(report.counts());
      }
      throw new Failed(failure, report.json());
    }
    return report;
  }

  @Override
  public void close() throws IOException {
    exporter.close();
  }

  private ExportReport runJob(Venue venue) throws IOException {
    RunningJob job = venue.submit(exporter.request());
    JobStatus ending = new Follower(invocation, page).attend(job, () -> transfer(job));
    return new ExportReport(job.applicationId(), ending, exporter.counters());
  }

  private void transfer(RunningJob job) throws IOException {
    try (ExportProgress progress = new ExportProgress(invocation.console(), exporter.counters())) {
      exporter.transfer(
          job,
          () -> {
            invocation.interruption().check();
            progress.show(exporter.isListed());
          });
    }
  }

  private ExportReport reportWithoutJob() {
    Failure failure = exporter.failure().orElse(null);
    JobStatus status =
        new JobStatus(
            "",
            exporter.request().describe(),
            invocation.setting(Settings.POLICY),
            failure == null ? JobState.SUCCEEDED : JobState.FAILED,
            1,
            exporter.elapsed().toMillis() / 1000.0,
            null,
            0,
            0,
            exporter.counters().statistics(),
            List.of(),
            failure);
    if (failure == null || failure.kind() != Failure.Kind.BAD_INPUT) {
      page.ifPresent(file -> file.write(null, new JobRecord(status, JobHistory.empty()), false));
    }
    return new ExportReport(null, status, exporter.counters());
  }
}
