package io.evenkeel.common.control;

import io.evenkeel.common.work.WorkerShape;
import java.util.List;

/**
 * An application at one moment.
 *
 * @param jobs the running jobs and the latest that ended, oldest first
 */
public record ApplicationStatus(
    int wantedWorkers,
    WorkerShape workerShape,
    double entropy,
    double evenness,
    double efficiency,
    List<WorkerStatus> workers,
    List<JobStatus> jobs) {
  public ApplicationStatus {
    workers = List.copyOf(workers);
    jobs = List.copyOf(jobs);
  }
}
