package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.master.JobManager;
import io.evenkeel.appmaster.master.TransferWeightSettings;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.SchedulerView;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * All that the master's event loop owns: the jobs, the scheduler and the workers' containers. It
 * connects them, and {@link #step} advances them together.
 */
final class MasterState implements YarnSchedulerBackend.Observer {
  private static final double PROGRESS_SECONDS = 0.5;

  private final EventLoop loop;
  private final YarnCallbacks callbacks;
  private final CompletableFuture<FinalStatus> finalStatus;
  private final boolean standing;
  private final IdleTimer idleTimer;
  private final ContainerTracker tracker;
  private final PendingOrders pendingOrders;
  private final YarnSchedulerBackend workers;
  private final Scheduler scheduler;
  private final JobManager jobManager;

  private boolean registered;
  private double progressAt = Double.NEGATIVE_INFINITY;

  /**
   * It completes {@code finalStatus} if the application idles for too long or its workers keep
   * failing.
   */
  MasterState(
      ContainerContext context,
      EventLoop loop,
      YarnDriver yarn,
      YarnCallbacks callbacks,
      FileJournal journal,
      Executor io,
      CompletableFuture<FinalStatus> finalStatus) {
    Configuration configuration = context.configuration();
    this.loop = loop;
    this.callbacks = callbacks;
    this.finalStatus = finalStatus;
    standing = context.spec().isStanding();
    idleTimer = new IdleTimer(configuration);

    int wanted = journal.recovered().workers().orElse(Math.max(1, context.spec().workers()));
    Duration workerTimeout = Settings.WORKER_TIMEOUT.in(configuration);
    tracker =
        new ContainerTracker(
            wanted, Settings.WORKER_START_TIMEOUT.in(configuration).toMillis() / 1000.0);
    pendingOrders = new PendingOrders(loop::seconds, workerTimeout);
    workers = new YarnSchedulerBackend(yarn, tracker, pendingOrders, loop::seconds, this);
    callbacks.deliverTo(workers);

    TransferWeights weights = TransferWeightSettings.in(configuration);
    scheduler =
        new Scheduler(
            workers,
            Scheduler.Setup.live(wanted, context.masterAttempt(), workerTimeout, weights, loop));
    WorkerShape shape = Settings.workerShape(configuration);
    jobManager =
        new JobManager(scheduler, loop, shape, journal, new FileSystems(configuration), io);
  }

  JobManager jobManager() {
    return jobManager;
  }

  Scheduler scheduler() {
    return scheduler;
  }

  PendingOrders pendingOrders() {
    return pendingOrders;
  }

  /** Counts a worker that needs no container of its own, so that none is asked for in its place. */
  void expectEmbeddedWorker(String workerId) {
    tracker.admit(workerId, loop.seconds());
  }

  /** YARN has named the containers of earlier masters. */
  void markRegistered() {
    registered = true;
  }

  void step() {
    if (registered) {
      // Until then the scheduler does not know which workers of an earlier master to wait for.
      jobManager.step();
    }
    pendingOrders.step();
    SchedulerView view = scheduler.view();
    if (registered && !finalStatus.isDone()) {
      workers.step(view.neededWorkers());
    }
    if (!registered || workers.areStarting()) {
      idleTimer.markStarting(loop.seconds());
    }
    if (loop.seconds() - progressAt >= PROGRESS_SECONDS) {
      progressAt = loop.seconds();
      callbacks.setProgress(view.progress());
      if (standing) {
        if (idleTimer.shouldReleaseWorkers(jobManager.idleTime(), loop.seconds())) {
          scheduler.scaleToZero();
        }
        idleTimer.ending(jobManager.idleTime(), loop.seconds()).ifPresent(finalStatus::complete);
      }
    }
  }

  @Override
  public void onInherited(String workerId) {
    scheduler.inheritWorker(workerId);
  }

  @Override
  public void onEvicted(String workerId) {
    scheduler.drain(workerId);
  }

  @Override
  public void onLost(String workerId, @Nullable Failure cause) {
    scheduler.onWorkerLost(workerId, cause);
  }

  @Override
  public void onOutOfMemory(String workerId, Failure cause) {
    scheduler.onWorkerOutOfMemory(workerId, cause);
  }

  @Override
  public boolean holdsExternalWork(String workerId) {
    return scheduler.view().holdsExternalWork(workerId);
  }

  @Override
  public boolean holdsSuspectWork(String workerId) {
    return scheduler.view().holdsSuspectWork(workerId);
  }

  @Override
  public void onTooManyFailures(Failure cause) {
    finalStatus.complete(FinalStatus.failed(cause));
  }
}
