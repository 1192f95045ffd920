package io.evenkeel.client.local;

import com.sun.management.OperatingSystemMXBean;
import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.master.JobManager;
import io.evenkeel.appmaster.master.TransferWeightSettings;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.JobExecutor;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.transfer.export.fetch.DataClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The same master and workers as on YARN, inside the client's JVM. */
public final class LocalExecutor implements JobExecutor {
  /** Threads share the master's fate, and a suspended process must not write them all off. */
  private static final Duration NO_WORKER_TIMEOUT = Duration.ofDays(36_500);

  private final ClientContext context;
  private final Capacity capacity;
  private final EventLoop loop = new EventLoop();
  private final LocalWorkers workers = new LocalWorkers();
  private final ExecutorService io = Executors.newCachedThreadPool();
  private @Nullable JobManager master;

  public LocalExecutor(ClientContext context) {
    this.context = context;
    WorkerShape shape = Settings.workerShape(context.configuration());
    this.capacity =
        new Capacity(
            shape, context.setting(Settings.WORKERS).orElseGet(() -> workersThatFit(shape)));
  }

  @Override
  public Capacity capacityFor(JobRequest request) {
    return capacity;
  }

  @Override
  public RunningJob submit(String jobId, JobRequest request, boolean detached) {
    if (master == null) {
      master = start(request);
    }
    loop.await(master.submit(context.submission(jobId, request, detached, null)));
    return new LocalJob(master, jobId);
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public void close() throws IOException {
    try (loop) {
      workers.close();
    } finally {
      io.shutdown();
    }
  }

  private JobManager start(JobRequest first) {
    TransferWeights weighting = TransferWeightSettings.in(context.configuration());
    Scheduler scheduler =
        new Scheduler(
            workers,
            Scheduler.Setup.live(capacity.workers(), 1, NO_WORKER_TIMEOUT, weighting, loop));

    workers.start(
        capacity,
        context.configuration(),
        !JobTypes.of(first).onlyMovesData(),
        report -> loop.execute(() -> scheduler.onReport(report)));
    JobManager started =
        new JobManager(
            scheduler, loop, capacity.shape(), Journal.none(), context.fileSystems(), io);
    loop.start(started::step);
    return started;
  }

  /** One for each core, within half of the machine's memory. */
  private static int workersThatFit(WorkerShape shape) {
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return (int)
        Math.max(
            1,
            Math.min(
                Runtime.getRuntime().availableProcessors() / shape.cores(),
                memory / 2 / shape.memoryBytes()));
  }

  private final class LocalJob implements RunningJob {
    private final JobManager owner;
    private final String id;

    LocalJob(JobManager owner, String id) {
      this.owner = owner;
      this.id = id;
    }

    @Override
    public String id() {
      return id;
    }

    @Override
    public JobStatus watch() {
      return loop.await(owner.watch(id, WATCH_MILLIS));
    }

    @Override
    public LeaseResponse heartbeat(LeaseRequest request) {
      return loop.await(owner.heartbeat(request));
    }

    @Override
    public DataClient openDataClient() {
      return (lease, request, answer) -> workers.dataServer(lease.workerId()).send(request, answer);
    }

    @Override
    public JobHistory history() {
      return loop.await(owner.details(id)).history();
    }

    @Override
    public JobStatus cancel() {
      return loop.await(owner.cancel(id).thenCompose(status -> owner.ending(id)));
    }
  }
}
