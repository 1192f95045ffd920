package io.evenkeel.client.yarn;

import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.job.Submissions;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.shell.job.RunRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;

/** Gives a job an application of its own, which ends with it. */
public final class OwnApplicationVenue implements Venue {
  /** Less work than this does not repay a container's start. */
  private static final double SECONDS_PER_WORKER = 5;

  private static final int FEWEST_WORKERS = 2;
  private static final int MAX_WORKERS = 32;
  private static final int MAX_COMMAND_WORKERS = 8;

  private final Invocation invocation;
  private final Cluster cluster;
  private final List<Application> applications = new ArrayList<>();

  public OwnApplicationVenue(Invocation invocation) {
    this.invocation = invocation;
    this.cluster = new Cluster(invocation.configuration());
  }

  @Override
  public Capacity capacityFor(JobRequest request) {
    WorkerShape shape = Settings.workerShape(invocation.configuration());
    return new Capacity(
        shape, invocation.setting(Settings.WORKERS).orElseGet(() -> workersFor(request, shape)));
  }

  @Override
  public RemoteJob submit(JobRequest request) throws IOException {
    StagingArea area = new StagingArea(invocation);
    ApplicationSubmissionContext context = cluster.newApplication();
    String id = Submissions.newId();
    Transfers transfers = new Transfers(invocation, area, context.getApplicationId(), id);
    try {
      Application application =
          new Submitter(invocation, cluster, area)
              .submit(context, capacityFor(request).workers(), transfers.send(request, this), null);
      applications.add(application);
      return new RemoteJob(application, id, true, transfers, invocation);
    } catch (IOException | RuntimeException e) {
      transfers.discard();
      throw e;
    }
  }

  @Override
  public void close() {
    applications.forEach(Application::close);
    cluster.close();
  }

  private int workersFor(JobRequest request, WorkerShape shape) {
    if (request instanceof RunRequest run) {
      // Their costs have no unit, so they do not say how long the job is.
      int commands = run.commands().size() - run.skipped().cardinality();
      return Math.max(1, Math.min(MAX_COMMAND_WORKERS, commands));
    }
    double seconds =
        JobTypes.plan(
                request, new JobContext(Submissions.newId(), shape, 1, invocation.fileSystems()))
            .totalUnitSeconds();
    return (int) Math.max(FEWEST_WORKERS, Math.min(MAX_WORKERS, seconds / SECONDS_PER_WORKER));
  }
}
