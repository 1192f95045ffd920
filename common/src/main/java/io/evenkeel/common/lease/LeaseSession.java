package io.evenkeel.common.lease;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.List;
import java.util.Optional;

/**
 * A service's tasks and leases. Each task is a batch of its own. A session is no job: it is not
 * listed or journalled, and it never ends or fails. Only the scheduler's thread calls it.
 */
public interface LeaseSession {

  /** Queues a task, for the policy to place. If its worker is lost, it is leased on another. */
  void submit(Task task);

  List<Lease> leases();

  /** Ends a lease, and learns its worker's speed from it. A failed task is leased again. */
  void acknowledge(LeaseResult result);

  /** Ends a lease and its task, without learning from its time. */
  void release(String lease, long bytes);

  /** The workers that take tasks, by their real load if they were given all of these. */
  List<WorkerIdentity> rank(List<Task> request);

  /** Leases a task on this worker at once, however many it holds. Empty if it is not registered. */
  Optional<String> leaseOn(String workerId, Task task);

  /** Notes how much of a lease is done, at a pace that says nothing of its worker. */
  void reportProgress(String lease, double progress);
}
