package io.evenkeel.client.yarn;

import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.JobExecutor;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;

/** Gives each job an application of its own, which ends with it. */
public record PerJobExecutor(YarnCluster cluster, ClientContext context) implements JobExecutor {
  /** Less work than this does not repay a container's start. */
  private static final double SECONDS_PER_WORKER = 5;

  private static final int MIN_WORKERS = 2;
  private static final int MAX_WORKERS = 32;

  @Override
  public Capacity capacityFor(JobRequest request) {
    WorkerShape shape = Settings.workerShape(context.configuration());
    Optional<Integer> chosen = context.setting(Settings.WORKERS).or(request::preferredWorkers);
    return new Capacity(shape, chosen.orElseGet(() -> workersByCost(request, shape)));
  }

  @Override
  public RunningJob submit(String jobId, JobRequest request, boolean detached) throws IOException {
    ApplicationSubmissionContext application = cluster.newApplication();
    FileStager files =
        new FileStager(application.getApplicationId().toString(), jobId, detached, context);
    try {
      ApplicationClient started =
          new ApplicationSubmitter(cluster, context)
              .submit(
                  application, capacityFor(request).workers(), files.stage(request, this), null);
      return new YarnJob(started, jobId, true, files, context);
    } catch (IOException | RuntimeException e) {
      files.discard();
      throw e;
    }
  }

  private int workersByCost(JobRequest request, WorkerShape shape) {
    JobContext trial = new JobContext(JobSubmission.newId(), shape, 1, context.fileSystems());
    double seconds = JobTypes.plan(request, trial).totalUnitSeconds();
    return (int) Math.max(MIN_WORKERS, Math.min(MAX_WORKERS, seconds / SECONDS_PER_WORKER));
  }
}
