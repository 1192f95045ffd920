package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.rpc.WorkerRoutes;
import io.evenkeel.common.rpc.WorkerRoutes.PollResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Each worker's newest orders, kept until it polls for them. Only the event loop calls it. */
final class PendingOrders {
  private final Map<String, WorkerOrders> newest = new HashMap<>();
  private final Map<String, CompletableFuture<PollResponse>> polls = new HashMap<>();
  private final Map<String, Boolean> reportedSincePoll = new HashMap<>();
  private long tokensVersion;

  void post(String workerId, WorkerOrders orders) {
    newest.put(workerId, orders);
    completePoll(workerId, response(orders));
  }

  void close(String workerId) {
    newest.remove(workerId);
    completePoll(workerId, new PollResponse(null, true, tokensVersion));
  }

  /** Tells every worker that there are new delegation tokens. */
  void announceTokens(int masterAttempt) {
    tokensVersion = Math.max(tokensVersion, WorkerOrders.firstVersion(masterAttempt)) + 1;
    List.copyOf(polls.keySet()).forEach(worker -> completePoll(worker, response(null)));
  }

  CompletableFuture<PollResponse> poll(WorkerRoutes.Poll poll) {
    reportedSincePoll.putIfAbsent(poll.workerId(), false);
    WorkerOrders orders = newest.get(poll.workerId());
    if (orders != null && orders.version() > poll.version()) {
      return CompletableFuture.completedFuture(response(orders));
    }
    CompletableFuture<PollResponse> response = new CompletableFuture<>();
    polls.put(poll.workerId(), response);
    return response.completeOnTimeout(
        response(null), WorkerRoutes.MAX_POLL.toMillis(), TimeUnit.MILLISECONDS);
  }

  /**
   * Notes a report, and tells whether it is sure to show all that earlier masters ordered. A worker
   * has applied those orders when it first polls this master. The next report may have been built
   * before that, but not the one after it, since a worker sends one at a time.
   */
  boolean noteReport(String workerId) {
    return Boolean.TRUE.equals(reportedSincePoll.replace(workerId, true));
  }

  List<AttemptOrder> newest(String workerId) {
    return Optional.ofNullable(newest.get(workerId)).map(WorkerOrders::orders).orElse(List.of());
  }

  private PollResponse response(@Nullable WorkerOrders orders) {
    return new PollResponse(orders, false, tokensVersion);
  }

  private void completePoll(String workerId, PollResponse response) {
    Optional.ofNullable(polls.remove(workerId)).ifPresent(poll -> poll.complete(response));
  }
}
