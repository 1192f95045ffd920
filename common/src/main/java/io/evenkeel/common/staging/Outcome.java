package io.evenkeel.common.staging;

import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.protocol.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a master leaves for clients that come after it has gone.
 *
 * @param failure why the application as a whole failed, if it did
 */
public record Outcome(List<JobStatus> jobs, @Nullable Failure failure) {
  public Outcome {
    jobs = List.copyOf(jobs);
  }
}
