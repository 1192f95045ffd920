package io.evenkeel.common.lease;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.WorkerIdentity;

/** A task that its client may now fetch from a worker. */
public record ActiveLease(String id, Task task, WorkerIdentity worker) {}
