package io.evenkeel.appmaster.master;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Stands in for a journalled job whose planner threw, so that it fails and is cleaned up as any
 * other.
 */
record UnplannedJob(JobRequest request, JobContext context, Throwable cause) implements Job {
  @Override
  public List<Task> firstTasks() {
    throw new JobFailedException(Failure.causeOf(cause), cause);
  }

  @Override
  public List<Task> onAccepted(AcceptedResult accepted) {
    return List.of();
  }

  @Override
  public double totalUnitSeconds() {
    return 0;
  }

  @Override
  public Map<String, Long> statistics() {
    return Map.of();
  }

  @Override
  public void cleanUp() throws IOException {
    JobTypes.of(request).cleanUp(request, context);
  }
}
