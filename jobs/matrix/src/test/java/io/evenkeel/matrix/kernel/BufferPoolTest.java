package io.evenkeel.matrix.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BufferPoolTest {
  @TempDir Path directory;

  @Test
  void keepsAProductsBuffersUntilTheWorkerParses() throws IOException {
    Path array = Npy.write(directory.resolve("a.npy"), new double[][] {{1, 2}, {3, 4}});
    Path text = Files.writeString(directory.resolve("b.csv"), "1,2\n3,4\n");
    Path result = directory.resolve("c.npy");
    CountingKernel kernel = new CountingKernel(Driver.fallbackKernel(), new ArrayList<>());
    try (Driver driver = new Driver(kernel, Driver.SMALL, directory)) {
      driver.run(Driver.request(array, array, result), 1);
      assertThat(kernel.held()).isNotEmpty();

      Job parsing = driver.plan(Driver.request(text, array, result), 1);
      parsing.prepare();
      driver.runPiece(parsing.firstTasks().get(0));

      assertThat(kernel.held()).isEmpty();
    }
  }

  /** {@code held} has the sizes of the buffers that have not been freed. */
  private record CountingKernel(Kernel kernel, List<Integer> held) implements Kernel {
    @Override
    public KernelInfo info() {
      return kernel.info();
    }

    @Override
    public void multiplyAdd(Block a, Block b, Block c) {
      kernel.multiplyAdd(a, b, c);
    }

    @Override
    public OffHeapMemory allocate(int bytes, Path scratch) throws IOException {
      OffHeapMemory memory = kernel.allocate(bytes, scratch);
      held.add(bytes);
      return new OffHeapMemory(
          memory.buffer(),
          () -> {
            held.remove(Integer.valueOf(bytes));
            memory.close();
          });
    }
  }
}
