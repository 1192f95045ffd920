package io.evenkeel.common.control;

import io.evenkeel.common.serve.Serving;
import io.evenkeel.common.work.WorkerShape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An application at one moment.
 *
 * @param jobs the running jobs and the latest that ended, oldest first
 * @param serving null unless it serves a directory
 */
public record ApplicationStatus(
    int wantedWorkers,
    WorkerShape workerShape,
    double entropy,
    double evenness,
    double efficiency,
    List<WorkerStatus> workers,
    List<JobStatus> jobs,
    @Nullable Serving serving) {
  public ApplicationStatus {
    workers = List.copyOf(workers);
    jobs = List.copyOf(jobs);
  }
}
