package io.evenkeel.appmaster.schedule;

import java.util.List;

/**
 * What earlier masters did for a job.
 *
 * @param seconds how long ago it was planned
 * @param committing whether its result may have been published already
 */
public record RecoveredState(double seconds, List<CompletedTask> completions, boolean committing) {
  public RecoveredState {
    completions = List.copyOf(completions);
  }

  public static RecoveredState none() {
    return new RecoveredState(0, List.of(), false);
  }
}
