package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.job.Accepted;
import io.evenkeel.common.protocol.WorkerIdentity;

/** An accepted result, with the worker that made it and the time that it took. */
public record Completion(Accepted accepted, WorkerIdentity worker, double seconds) {}
