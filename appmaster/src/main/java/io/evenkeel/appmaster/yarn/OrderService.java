package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.Threads;
import io.evenkeel.common.job.WorkReference;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.Order;
import io.evenkeel.common.protocol.Orders;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.common.rpc.Routes;
import io.evenkeel.common.rpc.WorkerRoutes;
import io.evenkeel.common.service.EventLoop;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Answers workers' polls, off the scheduler's thread. Every message repeats all of a worker's
 * orders, and a stage's work can list any number of parts, so large work is replaced by a
 * reference. The worker then fetches it from its own mailbox, and nothing is stored for that.
 */
final class OrderService {
  private static final int MAX_INLINE_BYTES = 8 << 10;
  private static final int THREADS = 4;

  private final PendingOrders mailboxes;
  private final EventLoop loop;
  private final int masterAttempt;
  private final Executor encoders = Threads.pool("orders", THREADS);

  OrderService(PendingOrders mailboxes, EventLoop loop, int masterAttempt) {
    this.mailboxes = mailboxes;
    this.loop = loop;
    this.masterAttempt = masterAttempt;
  }

  void addTo(Routes routes) {
    routes.add(WorkerRoutes.ORDERS, this::poll).add(WorkerRoutes.WORK, this::sendWork);
  }

  private CompletableFuture<WorkerRoutes.PollResponse> poll(WorkerRoutes.Poll poll) {
    return loop.begin(() -> mailboxes.poll(poll)).thenApplyAsync(this::withReferences, encoders);
  }

  private WorkerRoutes.PollResponse withReferences(WorkerRoutes.PollResponse mail) {
    Orders orders = mail.orders();
    return orders == null
        ? mail
        : mail.withOrders(
            orders.withOrders(orders.orders().stream().map(this::withReference).toList()));
  }

  private Order withReference(Order order) {
    return Json.fitsIn(MAX_INLINE_BYTES, order.work()) ? order : order.withWork(reference(order));
  }

  private void sendWork(WorkerRoutes.Fetch fetch, ByteSink answer) throws IOException {
    for (Order order : loop.await(loop.ask(() -> mailboxes.newest(fetch.workerId())))) {
      if (reference(order).equals(fetch.work())) {
        Json.write(order.work(), answer.asStream());
        return;
      }
    }
  }

  private WorkReference reference(Order order) {
    return new WorkReference(masterAttempt, order.job(), order.stage());
  }
}
