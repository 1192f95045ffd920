package io.evenkeel.appmaster.history;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's time on its worker.
 *
 * @param busySeconds its share of the worker's time, which transfers divide among them
 * @param retries how often its runner started the task again
 */
public record AttemptRecord(
    String worker,
    Task task,
    double start,
    double end,
    double busySeconds,
    List<Phase.Change> phases,
    int retries,
    boolean speculative,
    TimelineEntry.Outcome outcome,
    @Nullable String error) {}
