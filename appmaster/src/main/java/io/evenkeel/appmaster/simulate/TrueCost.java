package io.evenkeel.appmaster.simulate;

import io.evenkeel.common.job.Range;

/** How long a range of a stage really takes a worker of speed 1. The scheduler never sees it. */
public interface TrueCost {
  double of(String stage, Range range);

  /** What a worker's first attempt at a stage takes on top. */
  default double setup(String stage) {
    return 0;
  }
}
