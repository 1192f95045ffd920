package io.evenkeel.appmaster.schedule;

import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerOrders;

/** What the scheduler can do to its workers, which are containers, threads or simulations. */
public interface SchedulerBackend {
  /**
   * Replaces the worker's orders. It must not block, and the newest orders must arrive in the end.
   */
  void send(String workerId, WorkerOrders orders);

  /** Ends a worker that is no longer needed. */
  void release(String workerId);

  /**
   * Ends a worker that has gone silent. Once it is known to be dead, the backend must tell the
   * scheduler that it is lost.
   */
  void discard(String workerId, Failure cause);
}
