package io.evenkeel.matrix.testing;

import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.OffHeapMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A real kernel, after each of whose calls a test may look at the result or spoil it. */
public record WatchedKernel(Kernel kernel, Consumer<Block> afterCall) implements Kernel {
  @Override
  public KernelInfo info() {
    return kernel.info();
  }

  @Override
  public void multiplyAdd(Block a, Block b, Block c) {
    kernel.multiplyAdd(a, b, c);
    afterCall.accept(c);
  }

  @Override
  public OffHeapMemory allocate(int bytes, Path scratch) throws IOException {
    return kernel.allocate(bytes, scratch);
  }
}
