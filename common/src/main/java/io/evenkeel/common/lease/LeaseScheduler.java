package io.evenkeel.common.lease;

import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.Optional;

/**
 * The workers' transfer slots, for a service on the master. Only the scheduler's thread calls it.
 */
public interface LeaseScheduler {

  Optional<WorkerIdentity> worker(String id);

  /** Each session has slots of its own on each worker. The name is for logs. */
  LeaseSession openSession(String name);
}
