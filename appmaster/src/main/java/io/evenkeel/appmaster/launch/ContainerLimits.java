package io.evenkeel.appmaster.launch;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.Resource;

/** The sizes of an application's containers, checked against what YARN allows. */
public final class ContainerLimits {
  private ContainerLimits() {}

  public static Resource worker(Configuration configuration) {
    WorkerShape shape = Settings.workerShape(configuration);
    return Resource.newInstance(mebibytes(shape.memoryBytes()), shape.cores());
  }

  public static Resource master(Configuration configuration) {
    return Resource.newInstance(mebibytes(Settings.MASTER_MEMORY.in(configuration)), 1);
  }

  /** Refuses a container above the largest that {@code limiter}, such as a queue, allows. */
  public static void check(Configuration configuration, Resource largest, String limiter) {
    checkMemory("--worker-memory", worker(configuration), largest, limiter);
    checkMemory("--master-memory", master(configuration), largest, limiter);
    int cores = worker(configuration).getVirtualCores();
    if (cores > largest.getVirtualCores()) {
      throw new BadInputException(
          "--worker-cores is %s, but %s allows at most %s in a container. Lower it, and raise --workers instead."
              .formatted(cores, limiter, largest.getVirtualCores()));
    }
  }

  /** Refuses an application whose master would wait for ever for its first worker. */
  public static void checkRoom(Configuration configuration, long queueMebibytes, String queue) {
    long worker = worker(configuration).getMemorySize();
    // On nodes with another label, the master takes none of the workers' room.
    long master =
        Settings.MASTER_NODE_LABEL.in(configuration).isPresent()
            ? 0
            : master(configuration).getMemorySize();
    if (worker + master > queueMebibytes) {
      throw new BadInputException(
          ("Queue %s holds at most %s of memory, too little for a master of %s and one worker of"
                  + " %s. Lower --worker-memory or --master-memory, or choose another --queue.")
              .formatted(queue, size(queueMebibytes), size(master), size(worker)));
    }
  }

  private static void checkMemory(
      String option, Resource wanted, Resource largest, String limiter) {
    long max = largest.getMemorySize();
    if (wanted.getMemorySize() > max) {
      throw new BadInputException(
          "%s is %s, but %s allows at most %s of memory in a container. Lower it to %sm or less."
              .formatted(option, size(wanted.getMemorySize()), limiter, size(max), max));
    }
  }

  private static long mebibytes(long bytes) {
    return (bytes + (1 << 20) - 1) >> 20;
  }

  private static String size(long mebibytes) {
    return Quantities.bytes(mebibytes << 20);
  }
}
