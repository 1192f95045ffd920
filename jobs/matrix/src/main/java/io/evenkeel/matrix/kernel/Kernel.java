package io.evenkeel.matrix.kernel;

import io.evenkeel.common.job.KernelInfo;
import java.io.IOException;
import java.nio.file.Path;

/** Multiplies blocks. It starts no threads, and any number of threads may call it at once. */
public interface Kernel {
  KernelInfo info();

  /** Adds a·b to c, which is row-major. All three have one type. */
  void multiplyAdd(Block a, Block b, Block c);

  /** Sets c to a·b. */
  default void multiply(Block a, Block b, Block c) {
    c.clear();
    multiplyAdd(a, b, c);
  }

  /** Adds bᵀ·b to c, on and below the diagonal. What lies above it is left undefined. */
  default void addSquare(Block b, Block c) {
    multiplyAdd(b.transposed(), b, c);
  }

  /**
   * Little-endian memory for blocks, with any contents.
   *
   * @param scratch a directory in which it may keep a file
   */
  OffHeapMemory allocate(int bytes, Path scratch) throws IOException;
}
