package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.Threads;
import io.evenkeel.common.job.WorkReference;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.rpc.WorkerRoutes;
import io.evenkeel.common.rpc.WorkerRoutes.PollResponse;
import io.evenkeel.common.service.EventLoop;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Takes workers' reports, and answers their polls off the scheduler's thread. Every message repeats
 * all of a worker's orders, and a stage's work can list any number of parts, so large work is
 * replaced by a reference. The worker then fetches it from its own pending orders, and nothing is
 * stored for that.
 */
final class WorkerRpcHandler {
  private static final int MAX_INLINE_BYTES = 8 << 10;
  private static final int THREADS = 4;

  private final PendingOrders pendingOrders;
  private final EventLoop loop;
  private final int masterAttempt;
  private final Consumer<WorkerReport> scheduler;
  private final Executor encoders = Threads.pool("orders", THREADS);

  WorkerRpcHandler(
      PendingOrders pendingOrders,
      EventLoop loop,
      int masterAttempt,
      Consumer<WorkerReport> scheduler) {
    this.scheduler = scheduler;
    this.pendingOrders = pendingOrders;
    this.loop = loop;
    this.masterAttempt = masterAttempt;
  }

  void addTo(RouteTable routes) {
    routes
        .add(WorkerRoutes.REPORT, this::report)
        .add(WorkerRoutes.ORDERS, this::poll)
        .add(WorkerRoutes.WORK, this::sendWork);
  }

  private CompletableFuture<Route.Empty> report(WorkerReport report) {
    loop.execute(
        () -> {
          // A new master adopts only what a worker's first report lists.
          if (masterAttempt == 1 || pendingOrders.noteReport(report.worker().id())) {
            scheduler.accept(report);
          }
        });
    // Answering from the loop keeps each worker to one report in its queue.
    return loop.ask(Route.Empty::new);
  }

  private CompletableFuture<PollResponse> poll(WorkerRoutes.Poll poll) {
    return loop.askAsync(() -> pendingOrders.poll(poll))
        .thenApplyAsync(this::withReferences, encoders);
  }

  private PollResponse withReferences(PollResponse response) {
    WorkerOrders orders = response.orders();
    if (orders == null) {
      return response;
    }
    List<AttemptOrder> small = orders.orders().stream().map(this::withReference).toList();
    return new PollResponse(
        orders.withOrders(small), response.released(), response.tokensVersion());
  }

  private AttemptOrder withReference(AttemptOrder order) {
    return Json.fitsIn(MAX_INLINE_BYTES, order.work()) ? order : order.withWork(reference(order));
  }

  private void sendWork(WorkerRoutes.Fetch fetch, ByteSink response) throws IOException {
    for (AttemptOrder order : loop.await(loop.ask(() -> pendingOrders.newest(fetch.workerId())))) {
      if (reference(order).equals(fetch.work())) {
        Json.write(order.work(), response.asStream());
        return;
      }
    }
  }

  private WorkReference reference(AttemptOrder order) {
    return new WorkReference(masterAttempt, order.job(), order.stage());
  }
}
