package io.evenkeel.common.lease;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Task;
import java.util.List;

/** A job whose client submits its tasks, and fetches each from a worker on a lease. */
public interface TransferJob extends Job {

  /** Takes note of a heartbeat, and returns the tasks of the batches that are new. */
  List<Task> feed(LeaseRequest request);

  /** The {@link RangeBatch#id} of the batch that a task is part of. */
  long batchId(Task task);

  @Override
  default List<Task> firstTasks() {
    return List.of();
  }

  @Override
  default List<Task> onAccepted(AcceptedResult accepted) {
    return List.of();
  }
}
