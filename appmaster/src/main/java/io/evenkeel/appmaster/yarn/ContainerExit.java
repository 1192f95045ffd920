package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.launch.Diagnostics;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;

/** Reads YARN's account of why a worker's container ended. */
final class ContainerExit {
  private ContainerExit() {}

  /** Empty where the cluster took the container away, which is nobody's fault. */
  static Optional<String> fault(int status, String diagnostics) {
    return switch (status) {
      case ContainerExitStatus.ABORTED,
          ContainerExitStatus.DISKS_FAILED,
          ContainerExitStatus.PREEMPTED,
          ContainerExitStatus.KILLED_BY_RESOURCEMANAGER,
          ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER,
          ContainerExitStatus.KILLED_BY_APPMASTER,
          ContainerExitStatus.KILLED_AFTER_APP_COMPLETION ->
          Optional.empty();
      case ContainerExitStatus.KILLED_EXCEEDED_PMEM, ContainerExitStatus.KILLED_EXCEEDED_VMEM ->
          Optional.of(
              "was killed for using too much memory; raise --worker-memory. "
                  + Diagnostics.rootCause(diagnostics));
      case ContainerExitStatus.INVALID ->
          Optional.of("could not be started. " + Diagnostics.rootCause(diagnostics));
      default ->
          Optional.of("exited with status " + status + ". " + Diagnostics.rootCause(diagnostics));
    };
  }
}
