package io.evenkeel.transfer;

import io.evenkeel.appmaster.schedule.SchedulerBackend;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerOrders;

/** Workers that only send bytes, and so need no orders. */
public final class IdleWorkers implements SchedulerBackend {
  @Override
  public void send(String workerId, WorkerOrders orders) {}

  @Override
  public void release(String workerId) {}

  @Override
  public void discard(String workerId, Failure cause) {}
}
