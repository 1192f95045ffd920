package io.evenkeel.appmaster.simulate;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.Optional;

/** Sees what really happens in a simulated cluster, and may make attempts fail. */
interface ClusterObserver {
  /** Returns a failure if the attempt is to fail at once. */
  default Optional<Failure> onStart(WorkerIdentity worker, AttemptOrder order) {
    return Optional.empty();
  }

  /** These units have run to their end. Returns a failure if their result is to be lost. */
  default Optional<Failure> onFinish(WorkerIdentity worker, AttemptOrder order, Range range) {
    return Optional.empty();
  }

  default void onRelease(String workerId) {}

  default void onDiscard(String workerId) {}

  default void afterStep() {}
}
