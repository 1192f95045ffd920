package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.journal.MasterLock;
import io.evenkeel.appmaster.master.ApplicationOutcome;
import io.evenkeel.appmaster.master.Master;
import io.evenkeel.appmaster.master.WeightingSettings;
import io.evenkeel.appmaster.page.PageServer;
import io.evenkeel.appmaster.page.StatusPages;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.SchedulerView;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.lease.TransferSlots;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.Routes;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.service.MasterService;
import io.evenkeel.common.service.ServiceProvider;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.ApplicationSpec;
import io.evenkeel.common.staging.MasterAddress;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt at being an application's master, from registering to the final status. */
public final class YarnApplication {
  private static final Logger LOG = LoggerFactory.getLogger(YarnApplication.class);
  private static final long JOURNAL_ROLL_BYTES = 8 << 20;
  private static final int IO_THREADS = 16;
  private static final double PROGRESS_SECONDS = 0.5;

  private final ContainerContext context;
  private final int attempt;
  private final StagingDirectory staging;
  private final RetryPolicy retry;
  private final JournalState replay;

  private final EventLoop loop = new EventLoop();
  private final PendingOrders mailboxes = new PendingOrders();
  private final YarnSession yarn;
  private final YarnWorkers workers;
  private final Scheduler scheduler;
  private final Master master;
  private final Duration idleTimeout;
  private final Duration workerIdleTimeout;

  private final CompletableFuture<FinalStatus> verdict = new CompletableFuture<>();

  private boolean registered;
  private double startingAt;
  private volatile float progress;
  private double progressAt = Double.NEGATIVE_INFINITY;

  public YarnApplication(ContainerContext context) throws IOException {
    Configuration configuration = context.configuration();
    FileSystems fileSystems = new FileSystems(configuration);
    Executor io = Executors.newFixedThreadPool(IO_THREADS);
    Events events = new Events();
    this.context = context;
    attempt = context.id().getApplicationAttemptId().getAttemptId();
    idleTimeout = Settings.IDLE_TIMEOUT.in(configuration);
    workerIdleTimeout = Settings.WORKER_IDLE_TIMEOUT.in(configuration);
    retry = fileSystems.retryPolicy();
    StagingDirectory shared = new StagingDirectory(fileSystems, context.spec().staging());
    MasterLock lock = MasterLock.acquire(shared.fileSystem(), shared.journal(), attempt, retry);
    staging = shared.guardedBy(lock);
    FileJournal journal =
        new FileJournal(lock, retry, JOURNAL_ROLL_BYTES, Executors.newSingleThreadExecutor());
    var unused = journal.fenced().thenAccept(loop::fail);
    replay = journal.recovered();
    int wanted = replay.workers().orElse(context.spec().workers());
    yarn =
        new YarnSession(
            configuration,
            wishedHosts(context.spec(), wanted),
            new WorkerLauncher(context, staging, io, loop),
            events);
    ContainerTracker fleet =
        new ContainerTracker(
            wanted, Settings.WORKER_START_TIMEOUT.in(configuration).toMillis() / 1000.0);
    workers = new YarnWorkers(yarn, fleet, mailboxes, loop::seconds, events);
    Duration silence = Settings.WORKER_TIMEOUT.in(configuration);
    scheduler =
        new Scheduler(
            workers,
            Scheduler.Setup.live(
                wanted, attempt, silence, WeightingSettings.in(configuration), loop));
    master =
        new Master(scheduler, loop, Settings.workerShape(configuration), journal, fileSystems, io);
  }

  /**
   * Returns when YARN has the final status. An exception leaves all in place for the next master.
   */
  public void run() throws IOException, YarnException {
    loop.start(this::step);
    DelegationTokenManager tokens =
        new DelegationTokenManager(
            context, staging, () -> loop.execute(() -> mailboxes.announceTokens(attempt)));
    tokens.start();
    loop.await(master.recover(replay));
    Routes routes =
        ControlRoutes.of(
            master,
            scheduler,
            mailboxes,
            tokens,
            loop,
            isStanding(),
            () -> verdict.complete(FinalStatus.stopped("Stopped by its owner.")));
    new OrderService(mailboxes, loop, attempt).addTo(routes);
    RpcFactory network = new RpcFactory(context.secret());
    List<MasterService> services = startServices(routes);
    PortRange ports = Settings.MASTER_PORTS.in(context.configuration());
    URI control = network.listen("control", context.host(), ports, routes).address();
    String id = context.id().getApplicationAttemptId().getApplicationId().toString();
    WebProxy proxy = new WebProxy(context.configuration(), id);
    URI page =
        PageServer.listen(
            context.host(),
            Settings.PAGE_PORTS.in(context.configuration()),
            WebProxy.certificate(),
            proxy.guard(new ViewAclFilter(context).guard(new StatusPages(id, master, loop))));
    LOG.info("Master {} listens at {}, and serves its page at {}", attempt, control, page);
    try {
      yarn.register(control, page);
      // Behind the inherited containers, so that none of them is asked for again.
      loop.execute(() -> registered = true);
      JobSubmission job = context.spec().job();
      // A client that came sooner would be told that there is no such job.
      if (job == null || runOnly(job)) {
        retry.run(() -> staging.publishMaster(new MasterAddress(attempt, control, proxy.pages())));
      }
    } catch (BadInputException e) {
      verdict.complete(FinalStatus.failed(Failure.of(e)));
    }
    FinalStatus reason = loop.await(verdict);
    services.forEach(MasterService::close);
    finish(reason);
  }

  private List<MasterService> startServices(Routes routes) throws IOException {
    TransferSlots slots = master.transferSlots(context.configuration());
    List<MasterService> services = new ArrayList<>();
    for (ServiceProvider provider : ServiceProvider.all()) {
      provider.startOnMaster(context, staging, routes, loop, slots).ifPresent(services::add);
    }
    services.forEach(master::attach);
    return services;
  }

  /** A host for each worker, going round those that store the job's blocks. */
  private static List<String> wishedHosts(ApplicationSpec spec, int workers) {
    JobSubmission job = spec.job();
    List<String> hosts = job == null ? List.of() : job.request().preferredHosts();
    return hosts.isEmpty()
        ? hosts
        : IntStream.range(0, workers).mapToObj(i -> hosts.get(i % hosts.size())).toList();
  }

  private boolean isStanding() {
    return context.spec().job() == null;
  }

  /** Returns once the job has been admitted or, with false, refused. */
  private boolean runOnly(JobSubmission job) {
    CompletableFuture<JobStatus> admitted = master.submit(job);
    var unused =
        admitted
            .thenCompose(status -> master.ending(job.id()))
            .handle(
                (status, refusal) ->
                    refusal == null
                        ? FinalStatus.of(status)
                        : FinalStatus.failed(Failure.of(refusal)))
            .thenAccept(verdict::complete);
    return loop.await(admitted.handle((status, refusal) -> refusal == null));
  }

  private void step() {
    if (registered) {
      // Until then the scheduler does not know which workers of an earlier master to wait for.
      master.step();
    }
    SchedulerView overview = scheduler.overview();
    if (registered && !verdict.isDone()) {
      workers.step(overview.neededWorkers());
    }
    if (!registered || workers.areStarting()) {
      startingAt = loop.seconds();
    }
    if (loop.seconds() - progressAt >= PROGRESS_SECONDS) {
      progressAt = loop.seconds();
      progress = (float) overview.progress();
      if (isIdleFor(workerIdleTimeout)) {
        scheduler.scaleToZero();
      }
      if (isIdleFor(idleTimeout)) {
        verdict.complete(
            FinalStatus.stopped(
                "Stopped after "
                    + Quantities.seconds(idleTimeout.toMillis() / 1000.0)
                    + " without a job."));
      }
    }
  }

  /** Time in which it was still starting, or its workers were, does not count. 0 is never. */
  private boolean isIdleFor(Duration time) {
    return isStanding()
        && !time.isZero()
        && master.idleTime().compareTo(time) > 0
        && loop.seconds() - startingAt > time.toMillis() / 1000.0;
  }

  /** The outcome is stored first and staging is deleted last, so a crash between loses nothing. */
  private void finish(FinalStatus reason) throws IOException, YarnException {
    Failure failure = reason.failure();
    List<JobStatus> jobs =
        loop.await(
            failure == null
                ? master.shutDown(JobState.CANCELLED, Failure.fatal("The application was stopped."))
                : master.shutDown(JobState.FAILED, failure));
    FinalStatus last = isStanding() || jobs.isEmpty() ? reason : FinalStatus.of(jobs.get(0));
    LOG.info("Ending as {}: {}", last.status(), last.diagnostics());
    ApplicationOutcome outcome =
        new ApplicationOutcome(jobs, loop.await(master.histories()), failure);
    retry.run(() -> outcome.publishTo(staging));
    // YARN refuses this to a master that it has replaced, and starts none after it.
    yarn.unregister(last.status(), last.diagnostics());
    try {
      if (isStanding() && failure == null && loop.await(master.allCollected())) {
        retry.run(staging::delete);
      } else {
        retry.run(staging::deleteAllButOutcome);
      }
    } catch (FileNotFoundException | MasterLock.LostException e) {
      LOG.debug("The client has deleted the staging directory", e);
    }
  }

  private final class Events implements YarnSession.Observer, YarnWorkers.Observer {
    @Override
    public void onGranted(Container container) {
      loop.execute(() -> workers.onGranted(container));
    }

    @Override
    public void onInherited(Container container) {
      loop.execute(
          () -> {
            scheduler.inherit(container.getId().toString());
            workers.onInherited(container);
          });
    }

    @Override
    public void onCompleted(ContainerStatus status) {
      loop.execute(() -> workers.onCompleted(status));
    }

    @Override
    public void onPreempting(ContainerId container) {
      loop.execute(() -> workers.evict(container.toString()));
    }

    @Override
    public void onDecommissioning(NodeId node) {
      loop.execute(() -> workers.onDecommissioning(node));
    }

    @Override
    public void onEvicted(String workerId) {
      scheduler.drain(workerId);
    }

    @Override
    public void onDisowned(Throwable cause) {
      loop.fail(cause);
    }

    @Override
    public float progress() {
      return progress;
    }

    @Override
    public void onLost(String workerId, @Nullable Failure cause) {
      scheduler.onWorkerLost(workerId, cause);
    }

    @Override
    public void onHopeless(Failure cause) {
      verdict.complete(FinalStatus.failed(cause));
    }
  }
}
