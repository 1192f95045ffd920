package io.evenkeel.sandbox;

/** How many nodes a sandbox has, and how much memory YARN may hand out on each. */
public record ClusterSize(int nodes, int nodeMemoryMb) {
  public static final ClusterSize DEFAULT = new ClusterSize(3, 8192);

  private static final int MAX_NODES = 16;
  private static final int MIN_MEMORY_MB = 1024;
  private static final int MAX_MEMORY_MB = 1024 * 1024;

  public ClusterSize {
    if (nodes < 1 || nodes > MAX_NODES) {
      throw SandboxException.badUsage("--nodes must be from 1 to " + MAX_NODES + ".");
    }
    if (nodeMemoryMb < MIN_MEMORY_MB || nodeMemoryMb > MAX_MEMORY_MB) {
      throw SandboxException.badUsage("--node-memory must be from 1g to 1024g.");
    }
  }

  int totalMemoryMb() {
    return nodes * nodeMemoryMb;
  }
}
