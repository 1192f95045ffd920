package io.evenkeel.client.cluster;

import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.ExportResult;
import io.evenkeel.client.job.ExportRunner;
import io.evenkeel.client.job.JobExecutor;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.client.job.SubmittedJob;
import io.evenkeel.client.local.LocalExecutor;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.client.yarn.ApplicationSubmitter;
import io.evenkeel.client.yarn.PerJobExecutor;
import io.evenkeel.client.yarn.StandingExecutor;
import io.evenkeel.client.yarn.YarnCluster;
import io.evenkeel.common.job.JobDriver;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.shell.driver.RunDriver;
import io.evenkeel.shell.job.RunRequest;
import io.evenkeel.transfer.export.ExportOptions;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.jspecify.annotations.Nullable;

/** Submits requests, and finds and starts applications. One thread at a time may use it. */
public final class ClusterClient implements Closeable {
  private final ClientContext context;
  private final YarnCluster cluster;
  private final JobExecutor executor;

  /** Gives each job a YARN application of its own. */
  public ClusterClient(ClientContext context) {
    this.context = context;
    this.cluster = new YarnCluster(context);
    this.executor = new PerJobExecutor(cluster, context);
  }

  private ClusterClient(ClientContext context, YarnCluster cluster, JobExecutor executor) {
    this.context = context;
    this.cluster = cluster;
    this.executor = executor;
  }

  /** Runs jobs in this JVM. */
  public static ClusterClient local(ClientContext context) {
    return new ClusterClient(context, new YarnCluster(context), new LocalExecutor(context));
  }

  /** Runs jobs in a standing application. It shares this client's connections, and closes them. */
  public ClusterClient in(ApplicationClient application) throws IOException {
    return new ClusterClient(context, cluster, new StandingExecutor(application, context));
  }

  public ClientContext context() {
    return context;
  }

  /** The job needs its client, and is cancelled if nobody asks for its status for long. */
  public SubmittedJob submit(JobRequest request) throws IOException {
    return submit(request, false);
  }

  /** A {@code detached} job goes on without a client, and any client can {@link #find} it. */
  public SubmittedJob submit(JobRequest request, boolean detached) throws IOException {
    return submit(request, JobDriver.NONE, detached);
  }

  /** Submits those of a run's commands that have not succeeded before, which may be none. */
  public SubmittedJob submit(RunDriver run, boolean detached) throws IOException {
    Optional<RunRequest> request = run.start();
    if (request.isPresent()) {
      return submit(request.get(), run, detached);
    }
    context.listener().say("There is nothing to run.");
    return SubmittedJob.withNothingToDo(
        "run " + run.plan().tasks().name(), run.plan().statisticsIfAllSkipped(), context);
  }

  /** Returns when the export has ended, since this process receives its bytes. */
  public ExportResult export(
      ExportOptions options, boolean dryRun, SubmittedJob.@Nullable HistoryWriter history)
      throws IOException {
    return new ExportRunner(executor, context).run(options, dryRun, history);
  }

  public JobExecutor.Capacity capacityFor(JobRequest request) throws IOException {
    return executor.capacityFor(request);
  }

  /** A job that another client submitted. */
  public SubmittedJob find(JobReference reference) throws IOException {
    RunningJob job = application(reference.application()).job(reference.job());
    return new SubmittedJob(job, JobDriver.NONE, true, context);
  }

  /**
   * Starts a standing application and waits for its workers. If that fails, nothing is left
   * running.
   *
   * @param served a directory to serve over HTTP and FTP
   */
  public ApplicationClient start(@Nullable URI served) throws IOException {
    return new ApplicationSubmitter(cluster, context).startStanding(served);
  }

  public ApplicationClient application(String applicationId) throws IOException {
    return cluster.open(applicationId);
  }

  /** The user's applications that have not ended, oldest first. */
  public List<ApplicationReport> applications() throws IOException {
    return cluster.applications();
  }

  /** What a {@link JobDriver} needs for a job of this client. */
  public JobDriver.Context driverContext() {
    return new DriverContext(context, cluster, executor.isLocal());
  }

  /** Ends the jobs in this JVM. Applications are left as they are. */
  @Override
  public void close() throws IOException {
    try (cluster) {
      executor.close();
    }
  }

  private SubmittedJob submit(JobRequest request, JobDriver driver, boolean detached)
      throws IOException {
    RunningJob job = executor.submit(driver.jobId(), request, detached);
    driver.onSubmitted(job.applicationId());
    return new SubmittedJob(job, driver, detached, context);
  }
}
