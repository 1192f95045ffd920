package io.evenkeel.client.job;

import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.JobDriver;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.transfer.export.ExportListener;
import io.evenkeel.transfer.export.ExportOptions;
import io.evenkeel.transfer.export.Exporter;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Exporter}, and submits a job for it only if some bytes must be sent. */
public final class ExportRunner implements ExportListener {
  private static final long POLL_MILLIS = 5;

  private final JobExecutor executor;
  private final ClientContext context;
  private final List<String> plan = Collections.synchronizedList(new ArrayList<>());

  public ExportRunner(JobExecutor executor, ClientContext context) {
    this.executor = executor;
    this.context = context;
  }

  public ExportResult run(
      ExportOptions options, boolean dryRun, SubmittedJob.@Nullable HistoryWriter history)
      throws IOException {
    try (Exporter exporter = new Exporter(options, dryRun, context.configuration(), this)) {
      while (!exporter.isDone() && !exporter.isReadyForJob()) {
        context.pause(POLL_MILLIS);
      }
      JobResult job =
          exporter.isDone() ? endWithoutJob(exporter, history) : runJob(exporter, history);
      ExportResult result = new ExportResult(job, exporter.counters(), List.copyOf(plan));
      if (job.status().failure() != null && !wasRefused(job.status())) {
        context.listener().say(result.counts());
      }
      return result;
    }
  }

  @Override
  public void warn(String message) {
    context.listener().warn(message);
  }

  @Override
  public void planned(String change) {
    plan.add(change);
  }

  @Override
  public PrintStream standardOutput() {
    return context.listener().standardOutput();
  }

  private JobResult runJob(Exporter exporter, SubmittedJob.@Nullable HistoryWriter history)
      throws IOException {
    RunningJob job = executor.submit(JobSubmission.newId(), exporter.request(), false);
    return new SubmittedJob(job, JobDriver.NONE, false, context)
        .await(() -> transfer(exporter, job), history);
  }

  private JobStatus transfer(Exporter exporter, RunningJob job) throws IOException {
    try (ClientListener.ProgressTracker<Exporter> progress = context.listener().trackExport()) {
      exporter.transfer(
          job,
          () -> {
            context.checkInterrupted();
            progress.show(exporter);
          });
    }
    JobStatus status = job.watch();
    while (!status.state().hasEnded()) {
      context.checkInterrupted();
      status = job.watch();
    }
    return status;
  }

  private JobResult endWithoutJob(Exporter exporter, SubmittedJob.@Nullable HistoryWriter history)
      throws IOException {
    EndedJob job =
        EndedJob.of(
            exporter.request().describe(),
            context.setting(Settings.POLICY),
            exporter.elapsed(),
            exporter.counters().statistics(),
            exporter.failure().orElse(null),
            exporter.counters().failedItems());
    return new SubmittedJob(job, JobDriver.NONE, false, context)
        .await(job::status, wasRefused(job.status()) ? null : history);
  }

  private static boolean wasRefused(JobStatus status) {
    return status.failure() != null && status.failure().kind() == Failure.Kind.BAD_INPUT;
  }
}
