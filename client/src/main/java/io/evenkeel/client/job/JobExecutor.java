package io.evenkeel.client.job;

import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.settings.WorkerShape;
import java.io.Closeable;
import java.io.IOException;

/** Runs jobs in this JVM, in a standing application, or in an application for each job. */
public interface JobExecutor extends Closeable {
  /** The workers that a job would be planned for. */
  record Capacity(WorkerShape shape, int workers) {}

  Capacity capacityFor(JobRequest request) throws IOException;

  /** A {@code detached} job goes on without its client. */
  RunningJob submit(String jobId, JobRequest request, boolean detached) throws IOException;

  /** Whether its workers are threads of this JVM. */
  default boolean isLocal() {
    return false;
  }

  @Override
  default void close() throws IOException {}
}
