package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.control.WorkerRoutes;
import io.evenkeel.common.protocol.Orders;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Each worker's newest orders, kept until it polls for them. Only the event loop calls it. */
final class Mailboxes {
  private static final WorkerRoutes.Mail NOTHING = new WorkerRoutes.Mail(null, false);
  private static final WorkerRoutes.Mail DISMISSED = new WorkerRoutes.Mail(null, true);

  private final Map<String, Orders> newest = new HashMap<>();
  private final Map<String, CompletableFuture<WorkerRoutes.Mail>> polls = new HashMap<>();

  void post(String workerId, Orders orders) {
    newest.put(workerId, orders);
    answer(workerId, new WorkerRoutes.Mail(orders, false));
  }

  void close(String workerId) {
    newest.remove(workerId);
    answer(workerId, DISMISSED);
  }

  CompletableFuture<WorkerRoutes.Mail> poll(WorkerRoutes.Poll poll) {
    Orders orders = newest.get(poll.workerId());
    if (orders != null && orders.version() > poll.version()) {
      return CompletableFuture.completedFuture(new WorkerRoutes.Mail(orders, false));
    }
    CompletableFuture<WorkerRoutes.Mail> mail = new CompletableFuture<>();
    polls.put(poll.workerId(), mail);
    return mail.completeOnTimeout(
        NOTHING, WorkerRoutes.LONGEST_POLL.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void answer(String workerId, WorkerRoutes.Mail mail) {
    Optional.ofNullable(polls.remove(workerId)).ifPresent(poll -> poll.complete(mail));
  }
}
