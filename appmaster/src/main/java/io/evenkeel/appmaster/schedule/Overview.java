package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.control.WorkerStatus;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes the scheduler's state to people. */
public final class Overview {
  private final Roster roster;
  private final Map<String, JobRun> jobs;
  private final double now;

  Overview(Roster roster, Map<String, JobRun> jobs, double now) {
    this.roster = roster;
    this.jobs = jobs;
    this.now = now;
  }

  public int wantedWorkers() {
    return roster.wanted();
  }

  public List<WorkerStatus> workers() {
    return roster.all().stream().map(this::status).toList();
  }

  /** The status of a job that has not ended. */
  public Optional<JobStatus> job(String id) {
    return Optional.ofNullable(jobs.get(id)).map(this::status);
  }

  /** The mean progress of the running jobs, or 0 if there are none. */
  public double progress() {
    return jobs.values().stream().mapToDouble(job -> status(job).progress()).average().orElse(0);
  }

  /** Every task of a job that is queued or sent. */
  public List<Task> tasks(String jobId) {
    JobRun job = jobs.get(jobId);
    if (job == null) {
      return List.of();
    }
    List<Task> tasks = new ArrayList<>(job.unplaced().dearestFirst());
    for (WorkerState worker : roster.all()) {
      job.lane(worker.id()).ifPresent(lane -> tasks.addAll(lane.queued.dearestFirst()));
    }
    attempts(job).map(Attempt::task).forEach(tasks::add);
    return tasks;
  }

  private JobStatus status(JobRun job) {
    return job.status(now, attempts(job).mapToDouble(Attempt::unitSecondsDone).sum(), null);
  }

  private Stream<Attempt> attempts(JobRun job) {
    return roster.all().stream()
        .flatMap(worker -> worker.attempts().stream())
        .filter(attempt -> attempt.job() == job);
  }

  private WorkerStatus status(WorkerState worker) {
    List<Lane> lanes =
        jobs.values().stream().flatMap(job -> job.lane(worker.id()).stream()).toList();
    double work = worker.heldWork(now) + lanes.stream().mapToDouble(Lane::cost).sum();
    long tasks =
        worker.attempts().size() + lanes.stream().mapToLong(lane -> lane.queued.count()).sum();
    double speed = worker.speed().value();
    WorkerIdentity identity = worker.identity();
    return new WorkerStatus(
        identity.id(),
        identity.host(),
        work / speed,
        speed,
        tasks,
        worker.isLeaving(),
        worker.kernel(),
        identity.log());
  }
}
