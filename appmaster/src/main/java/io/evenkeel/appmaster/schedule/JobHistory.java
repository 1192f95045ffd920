package io.evenkeel.appmaster.schedule;

import java.util.List;

/**
 * What earlier masters did for a job.
 *
 * @param seconds how long ago it was planned
 * @param committing whether its result may have been published already
 */
public record JobHistory(double seconds, List<Completion> completions, boolean committing) {
  public JobHistory {
    completions = List.copyOf(completions);
  }

  public static JobHistory none() {
    return new JobHistory(0, List.of(), false);
  }
}
