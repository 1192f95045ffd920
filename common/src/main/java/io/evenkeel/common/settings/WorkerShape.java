package io.evenkeel.common.settings;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The size of every worker of one application. */
public record WorkerShape(
    @JsonProperty("cores") int cores, @JsonProperty("memoryBytes") long memoryBytes) {
  private static final long MIB = 1 << 20;

  /** Less than this leaves no room for buffers beside the JVM. */
  public static final long MIN_MEMORY_BYTES = 512 * MIB;

  public WorkerShape {
    if (cores < 1 || memoryBytes < MIN_MEMORY_BYTES) {
      throw new IllegalArgumentException(
          "Too small for a worker: " + cores + " cores, " + memoryBytes + " bytes");
    }
  }

  /** The Java heap, which holds no bulk data and so need not grow with the container. */
  public long heapBytes() {
    return Math.min(256 * MIB, memoryBytes / 8 + 32 * MIB);
  }

  /** The off-heap memory that a task may use: what the heap, the JVM and the kernel leave. */
  public long bufferBytes() {
    long jvmAndKernel = 176 * MIB + 40 * MIB * cores + memoryBytes / 32;
    return Math.max(32 * MIB, memoryBytes - heapBytes() - jvmAndKernel);
  }
}
