package io.evenkeel.client.job;

import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.settings.WorkerShape;
import java.io.IOException;

/** Somewhere to run jobs: this JVM, a standing application, or an application for each job. */
public interface Venue extends AutoCloseable {
  /** The workers that a job would be planned for. */
  record Capacity(WorkerShape shape, int workers) {}

  Capacity capacityFor(JobRequest request) throws IOException;

  RunningJob submit(JobRequest request) throws IOException;

  @Override
  void close() throws IOException;
}
