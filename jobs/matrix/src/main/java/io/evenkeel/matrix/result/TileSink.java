package io.evenkeel.matrix.result;

import io.evenkeel.common.job.TaskResult;
import io.evenkeel.matrix.kernel.Block;
import java.io.Closeable;
import java.io.IOException;

/** Takes the finished, checked tiles of a stripe, from left to right, and makes its part. */
public interface TileSink extends Closeable {
  /** The tile's buffer is reused for the next one. The last tile stays valid until the finish. */
  void accept(long firstColumn, Block tile) throws IOException;

  /** Seals the stripe and completes its part. */
  TaskResult finish(long bytesRead) throws IOException;
}
