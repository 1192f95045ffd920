package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.history.HistoryStore;
import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.journal.MasterLock;
import io.evenkeel.appmaster.launch.ClassDataArchive;
import io.evenkeel.appmaster.launch.ContainerLaunch;
import io.evenkeel.appmaster.master.ApplicationOutcome;
import io.evenkeel.appmaster.master.HistoryCheckpointer;
import io.evenkeel.appmaster.master.JobManager;
import io.evenkeel.appmaster.page.PageServer;
import io.evenkeel.appmaster.page.WebProxy;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.launch.ContainerMain;
import io.evenkeel.common.launch.RuntimeInfo;
import io.evenkeel.common.lease.LeaseScheduler;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.rpc.BoundPort;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.service.MasterService;
import io.evenkeel.common.service.ServiceProvider;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.MasterAddress;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ApplicationMaster's main class: the order in which one attempt starts and ends. In between,
 * the event loop runs its {@link MasterState}.
 */
public final class AppMaster {
  private static final Logger LOG = LoggerFactory.getLogger(AppMaster.class);
  private static final long JOURNAL_ROLL_BYTES = 8 << 20;
  private static final int IO_THREADS = 16;

  private final ContainerContext context;
  private final int attempt;
  private final StagingDirectory staging;
  private final RetryPolicy retry;
  private final JournalState recovered;
  private final BoundPort controlPort;
  private final BoundPort pagePort;
  private final Optional<EmbeddedWorker> embeddedWorker;

  private final EventLoop loop = new EventLoop();
  private final HadoopYarnDriver yarn;
  private final MasterState state;
  private final JobManager jobManager;
  private final HistoryStore histories;

  private final CompletableFuture<FinalStatus> finalStatus = new CompletableFuture<>();

  public static void main(String[] arguments) {
    ContainerMain.run(
        "master",
        context -> {
          new AppMaster(context).run();
          ClassDataArchive.publish(context.configuration());
        });
  }

  private AppMaster(ContainerContext context) throws IOException, YarnException {
    Configuration configuration = context.configuration();
    FileSystems fileSystems = new FileSystems(configuration);
    Executor io = Executors.newFixedThreadPool(IO_THREADS);
    YarnCallbacks callbacks = new YarnCallbacks(loop);
    this.context = context;
    attempt = context.masterAttempt();
    retry = fileSystems.retryPolicy();
    // A later master does not try this again, in case the job is what killed the first.
    boolean embeds = context.spec().runsInMaster() && attempt == 1;
    embeddedWorker = embeds ? Optional.of(new EmbeddedWorker()) : Optional.empty();
    // This also loads the file system's client, while this thread loads YARN's.
    CompletableFuture<ContainerLaunch> launch =
        CompletableFuture.supplyAsync(() -> containerLaunch(context), io);
    controlPort =
        BoundPort.open(context.host(), PortRange.onNode(Settings.MASTER_PORTS, configuration));
    pagePort = BoundPort.open(context.host(), PortRange.onNode(Settings.PAGE_PORTS, configuration));
    yarn = new HadoopYarnDriver(context, launch::join, callbacks, io, loop);
    // With nothing to recover, the first master lets YARN find containers while it starts.
    if (attempt == 1 && register()) {
      yarn.setOutstandingRequests(context.spec().workers());
    }
    launch.join();

    StagingDirectory shared = new StagingDirectory(fileSystems, context.spec().staging());
    MasterLock lock = MasterLock.acquire(shared.fileSystem(), shared.journal(), attempt, retry);
    staging = shared.guardedBy(lock);
    histories = new HistoryStore(staging);
    FileJournal journal =
        new FileJournal(lock, retry, JOURNAL_ROLL_BYTES, Executors.newSingleThreadExecutor());
    var unused = journal.fenced().thenAccept(loop::fail);
    recovered = journal.recovered();
    state = new MasterState(context, loop, yarn, callbacks, journal, io, finalStatus);
    jobManager = state.jobManager();
    if (embeds) {
      state.expectEmbeddedWorker(context.id().toString());
    }
  }

  /**
   * Returns when YARN has the final status. An exception leaves all in place for the next master.
   */
  private void run() throws IOException, YarnException {
    loop.start(state::step);
    DelegationTokenManager tokens =
        new DelegationTokenManager(
            context,
            staging,
            () -> loop.execute(() -> state.pendingOrders().announceTokens(attempt)));
    tokens.start();
    loop.await(jobManager.recover(recovered, histories::read));
    RouteTable routes = routes(tokens);
    RpcFactory rpc = new RpcFactory(context.secret());
    List<MasterService> services = startServices(routes);

    URI control = rpc.listen("control", controlPort, routes).address();
    WebProxy proxy = new WebProxy(context);
    PageServer pageServer = new PageServer(proxy, jobManager, loop, context.spec().isStanding());
    pageServer.listen(pagePort);
    LOG.info(
        "Master {} listens at {}, and serves its page at {}",
        attempt,
        control,
        PageServer.addressOf(pagePort));
    if (attempt > 1) {
      register();
    }
    if (!finalStatus.isDone()) {
      // Behind the inherited containers, so that none of them is asked for again.
      loop.execute(state::markRegistered);
      JobSubmission job = context.spec().job();
      // A client that came sooner would be told that there is no such job.
      if (job == null || submitOnlyJob(job)) {
        retry.run(() -> staging.publishMaster(new MasterAddress(attempt, control, proxy.pages())));
        embeddedWorker.ifPresent(worker -> worker.start(context, loop::fail));
      }
    }
    FinalStatus reason;
    try (HistoryCheckpointer checkpointer = new HistoryCheckpointer(jobManager, histories)) {
      checkpointer.start();
      reason = loop.await(finalStatus);
    }
    services.forEach(MasterService::close);
    finish(reason, pageServer);
  }

  /** Returns false, with the final status set, if the queue allows no such containers. */
  private boolean register() throws IOException, YarnException {
    try {
      yarn.register(
          controlPort.address(context.secret().tls().isPresent()), PageServer.addressOf(pagePort));
      return true;
    } catch (BadInputException e) {
      finalStatus.complete(FinalStatus.failed(Failure.of(e)));
      return false;
    }
  }

  private static ContainerLaunch containerLaunch(ContainerContext context) {
    try {
      FileSystems fileSystems = new FileSystems(context.configuration());
      return new ContainerLaunch(
          context.configuration(), new StagingDirectory(fileSystems, context.spec().staging()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private RouteTable routes(DelegationTokenManager tokens) {
    Scheduler scheduler = state.scheduler();
    RouteTable routes = new RouteTable();
    Runnable stop = () -> finalStatus.complete(FinalStatus.stopped("Stopped by its owner."));
    new ClientRpcHandler(jobManager, scheduler, loop, tokens, context.spec().isStanding(), stop)
        .addTo(routes);
    RuntimeInfo.addTo(routes);
    new WorkerRpcHandler(state.pendingOrders(), loop, attempt, scheduler::onReport).addTo(routes);
    return routes;
  }

  private List<MasterService> startServices(RouteTable routes) throws IOException {
    LeaseScheduler slots = jobManager.transferSlots(context.configuration());
    List<MasterService> services = new ArrayList<>();
    for (ServiceProvider provider : ServiceProvider.all()) {
      provider.startOnMaster(context, staging, routes, loop, slots).ifPresent(services::add);
    }
    services.forEach(jobManager::attach);
    return services;
  }

  /** Returns once the job has been admitted or, with false, refused. */
  private boolean submitOnlyJob(JobSubmission job) {
    CompletableFuture<JobStatus> admitted = jobManager.submit(job);
    var unused =
        admitted
            .thenCompose(status -> jobManager.ending(job.id()))
            .handle(
                (status, refusal) ->
                    refusal == null
                        ? FinalStatus.of(status)
                        : FinalStatus.failed(Failure.of(refusal)))
            .thenAccept(finalStatus::complete);
    return loop.await(admitted.handle((status, refusal) -> refusal == null));
  }

  /** The outcome is stored first and staging is deleted last, so a crash between loses nothing. */
  private void finish(FinalStatus reason, PageServer pageServer) throws IOException, YarnException {
    Failure failure = reason.failure();
    ApplicationOutcome outcome = loop.await(jobManager.shutDown(failure));
    List<JobStatus> jobs = outcome.jobs();
    FinalStatus last =
        context.spec().isStanding() || jobs.isEmpty() ? reason : FinalStatus.of(jobs.get(0));
    LOG.info("Ending as {}: {}", last.status(), last.diagnostics());

    retry.run(() -> outcome.publishTo(staging));
    pageServer.awaitViewers();
    // YARN refuses this to a master that it has replaced, and starts none after it.
    yarn.unregister(last.status(), last.diagnostics());
    try {
      if (context.spec().isStanding() && failure == null && loop.await(jobManager.allCollected())) {
        retry.run(staging::delete);
      } else {
        retry.run(staging::deleteAllButOutcome);
      }
    } catch (FileNotFoundException | MasterLock.LostException e) {
      LOG.debug("The client has deleted the staging directory", e);
    }
  }
}
