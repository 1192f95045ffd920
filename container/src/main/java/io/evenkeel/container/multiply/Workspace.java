package io.evenkeel.container.multiply;

import io.evenkeel.common.matrix.ElementType;
import io.evenkeel.common.text.Figures;
import io.evenkeel.common.work.Tiling;
import io.evenkeel.container.kernel.Kernel;
import io.evenkeel.container.kernel.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A worker's off-heap buffers, which it keeps from one attempt to the next. */
final class Workspace implements AutoCloseable {
  /** The buffers that a {@link Tiling} describes. */
  record Buffers(ByteBuffer tile, ByteBuffer chunk, List<ByteBuffer> panels) {}

  private final long budgetBytes;
  private final Path scratch;
  private final List<Memory> held = new ArrayList<>();

  Workspace(long budgetBytes, Path scratch) {
    this.budgetBytes = budgetBytes;
    this.scratch = scratch;
  }

  /** Buffers for this many rows. Those from an earlier call may no longer be used. */
  Buffers reserve(Kernel kernel, Tiling tiling, int rows, ElementType type) throws IOException {
    if (tiling.bufferBytes(rows, type) > budgetBytes) {
      throw new IllegalArgumentException(
          "%s rows of %s need more than this worker's %s"
              .formatted(rows, tiling, Figures.bytes(budgetBytes)));
    }
    long panel = tiling.panelBytes(type);
    long[] sizes = {tiling.tileBytes(rows, type), tiling.chunkBytes(rows, type), panel, panel};
    boolean enough =
        held.size() == sizes.length
            && IntStream.range(0, sizes.length).allMatch(i -> buffer(i).capacity() >= sizes[i]);
    if (!enough) {
      close();
      for (long size : sizes) {
        held.add(kernel.allocate(Math.toIntExact(size), scratch));
      }
    }
    return new Buffers(buffer(0), buffer(1), List.of(buffer(2), buffer(3)));
  }

  @Override
  public void close() {
    while (!held.isEmpty()) {
      held.remove(held.size() - 1).close();
    }
  }

  private ByteBuffer buffer(int index) {
    return held.get(index).buffer();
  }
}
