package io.evenkeel.client.local;

import com.sun.management.OperatingSystemMXBean;
import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.master.Master;
import io.evenkeel.appmaster.master.WeightingSettings;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.client.job.Submissions;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResponse;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.transfer.export.fetch.DataClient;
import io.evenkeel.transfer.job.ExportRequest;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The same master and workers as on YARN, inside the client's JVM. */
public final class LocalVenue implements Venue {
  /** Threads share the master's fate, and a suspended process must not write them all off. */
  private static final Duration NEVER_SILENT = Duration.ofDays(36_500);

  private final Invocation invocation;
  private final Capacity capacity;
  private final EventLoop loop = new EventLoop();
  private final LocalWorkers workers = new LocalWorkers();
  private final ExecutorService io = Executors.newCachedThreadPool();
  private @Nullable Master master;

  public LocalVenue(Invocation invocation) {
    this.invocation = invocation;
    WorkerShape shape = Settings.workerShape(invocation.configuration());
    this.capacity =
        new Capacity(
            shape, invocation.setting(Settings.WORKERS).orElseGet(() -> workersThatFit(shape)));
  }

  @Override
  public Capacity capacityFor(JobRequest request) {
    return capacity;
  }

  @Override
  public RunningJob submit(JobRequest request) {
    if (master == null) {
      master = start(request);
    }
    JobSubmission submission =
        Submissions.of(Submissions.newId(), request, invocation.configuration(), null);
    loop.await(master.submit(submission));
    return new LocalJob(master, submission.id());
  }

  @Override
  public void close() throws IOException {
    try (loop) {
      workers.close();
    } finally {
      io.shutdown();
    }
  }

  private Master start(JobRequest first) {
    Weighting weighting = WeightingSettings.in(invocation.configuration());
    Scheduler scheduler =
        new Scheduler(
            workers, Scheduler.Setup.live(capacity.workers(), 1, NEVER_SILENT, weighting, loop));

    KernelInfo info =
        first instanceof ExportRequest || first instanceof ConvertRequest
            ? KernelInfo.NONE
            : JobTypes.loadKernels(cacheDirectory());
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
    workers.start(
        capacity,
        invocation.configuration(),
        info,
        scratch,
        cacheDirectory(),
        report -> loop.execute(() -> scheduler.onReport(report)));
    Master started =
        new Master(scheduler, loop, capacity.shape(), Journal.none(), invocation.fileSystems(), io);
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

  private static Path cacheDirectory() {
    String base =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    return Path.of(base, "evenkeel");
  }

  private final class LocalJob implements RunningJob {
    private final Master owner;
    private final String id;

    LocalJob(Master owner, String id) {
      this.owner = owner;
      this.id = id;
    }

    @Override
    public String id() {
      return id;
    }

    @Override
    public @Nullable String applicationId() {
      return null;
    }

    @Override
    public JobStatus watch() {
      return loop.await(owner.watch(id, WATCH_MILLIS));
    }

    @Override
    public LeaseResponse exchange(LeaseRequest exchange) {
      return loop.await(owner.exchange(exchange));
    }

    @Override
    public DataClient openDataClient() {
      return (lease, request, answer) -> workers.sender(lease.workerId()).send(request, answer);
    }

    @Override
    public JobHistory history() {
      return loop.await(owner.record(id)).history();
    }

    @Override
    public JobStatus cancel() {
      return loop.await(owner.cancel(id).thenCompose(status -> owner.ending(id)));
    }

    @Override
    public void conclude(JobStatus ending) {}
  }
}
