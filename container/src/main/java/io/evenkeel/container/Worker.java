package io.evenkeel.container;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Threads;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.AttemptQueue;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.rpc.WorkerRoutes;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the attempts that it is given, one at a time, and reports on them. Running and reporting
 * have a thread each, so that a long step never makes the worker look dead.
 */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final WorkerIdentity identity;
  private final WorkerContext context;
  private final KernelInfo kernel;
  private final int corePercent;
  private final Supplier<NodeLoad> monitor;
  private final Consumer<WorkerReport> master;
  private final AttemptQueue queue = new AttemptQueue(MonotonicClock::seconds);
  private final Semaphore newOrders = new Semaphore(0);
  private final ReportTimer timer = new ReportTimer(queue);
  private final Thread running;

  private long sequence;
  private volatile boolean closed;

  /** {@code master} may block, and may drop a report: the next one says everything again. */
  public Worker(
      WorkerIdentity identity,
      WorkerContext context,
      KernelInfo kernel,
      Supplier<NodeLoad> monitor,
      Consumer<WorkerReport> master) {
    this.monitor = monitor;
    this.identity = identity;
    this.context = context;
    this.kernel = kernel;
    this.corePercent = Settings.CORE_PERCENT.in(context.fileSystems().configuration());
    this.master = master;
    running = Threads.daemon(identity.id() + "-tasks", this::runAttempts);
  }

  public void start() {
    running.start();
    Threads.daemon(identity.id() + "-reports", this::sendReports).start();
  }

  /** For a master in the same process, which needs no heartbeats to reach the worker. */
  public void deliver(WorkerOrders orders) {
    apply(orders);
    timer.onChange();
  }

  /** Applies any orders that the last heartbeat brought, and has {@code call} send the next. */
  <T> T heartbeat(@Nullable WorkerOrders orders, Function<WorkerRoutes.Heartbeat, T> call)
      throws InterruptedException {
    try {
      timer.awaitHeartbeat(() -> Optional.ofNullable(orders).ifPresent(this::apply));
      return call.apply(new WorkerRoutes.Heartbeat(report(), queue.version()));
    } finally {
      timer.onHeartbeatEnded();
    }
  }

  /** Cancels the running attempt and waits until it has let go of its files and buffers. */
  @Override
  public void close() {
    closed = true;
    deliver(WorkerOrders.last());
    try {
      running.join();
      context.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void apply(WorkerOrders orders) {
    queue.apply(orders);
    newOrders.release();
  }

  private void runAttempts() {
    boolean wasBusy = false;
    while (!closed) {
      newOrders.drainPermits();
      Optional<AttemptQueue.Entry> next = queue.startNext();
      if (wasBusy || next.isPresent()) {
        timer.onChange();
      }
      wasBusy = next.isPresent();
      if (next.isPresent()) {
        run(next.get());
      } else if (!closed) {
        newOrders.acquireUninterruptibly();
      }
    }
  }

  private void run(AttemptQueue.Entry entry) {
    AttemptOrder order = entry.order();
    LOG.info("Starting {}: {} {}:{}", order.attemptId(), order.job(), order.stage(), entry.range());
    try {
      WorkerAttempt attempt = new WorkerAttempt(entry, corePercent);
      TaskResult result = JobTypes.run(order.work(), attempt, context);
      attempt.applySlowdown();
      entry.succeed(result);
    } catch (IOException | RuntimeException | Error e) {
      // Inside a client, this thread would die alone, and the attempt would seem to run for ever.
      if (entry.isWanted()) {
        LOG.warn("{} failed", order.attemptId(), e);
      }
      entry.fail(Failure.of(e));
    }
  }

  private void sendReports() {
    try {
      for (timer.awaitReport(); !closed; timer.awaitReport()) {
        master.accept(report());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Of two reports, the one with the higher number never shows an earlier state. */
  private synchronized WorkerReport report() {
    return new WorkerReport(identity, sequence++, kernel, monitor.get(), queue.report());
  }
}
