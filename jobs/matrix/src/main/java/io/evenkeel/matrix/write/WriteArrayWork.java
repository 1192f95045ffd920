package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.ArrayReader;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.matrix.graph.OverflowCheck;
import java.io.IOException;
import java.util.Optional;

/** Writes a dense matrix row by row. */
record WriteArrayWork(
    @JsonProperty("array") StoredArray array, @JsonProperty("part") DensePart part)
    implements Work {
  /** The most entries that a worker reorders at once, on its heap. */
  static final int BLOCK_ENTRIES = 1 << 22;

  /** The entries in a batch that needs no reordering. */
  static final int RUN_ENTRIES = 1 << 16;

  @Override
  public Optional<String> describe(Range range) {
    return part.describe(range);
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    OverflowCheck overflows = new OverflowCheck();
    return overflows.addTo(
        part.write(
            attempt,
            worker,
            (entries, sink) -> copy(worker.fileSystems(), entries, sink, overflows, attempt)));
  }

  private long copy(
      FileSystems fileSystems,
      Range entries,
      BatchSink sink,
      OverflowCheck overflows,
      RunningAttempt attempt)
      throws IOException {
    boolean inOrder = array.order() == StoredArray.Order.ROWS;
    double[] block =
        new double[(int) Math.min(entries.length(), inOrder ? RUN_ENTRIES : BLOCK_ENTRIES)];
    array.file().check(fileSystems);
    try (ArrayReader in = new ArrayReader(fileSystems, array)) {
      for (long next = entries.from(); next < entries.to(); ) {
        int count = (int) Math.min(block.length, entries.to() - next);
        if (inOrder) {
          in.readRun(next, count, block);
        } else {
          count = readBlock(in, array.columns(), next, count, block);
        }
        overflows.add(block, count, part.format().type());
        sink.values(block, count);
        next += count;
        attempt.progress((double) (next - entries.from()) / (double) entries.length());
      }
      array.file().check(fileSystems);
      return in.bytesRead();
    }
  }

  /** Reads whole rows, or else a part of one, and returns the number of entries. */
  private static int readBlock(ArrayReader in, long columns, long first, int max, double[] block)
      throws IOException {
    long row = first / columns;
    long column = first % columns;
    long height = column == 0 ? Math.max(1, max / columns) : 1;
    long width = Math.min(max, columns - column);
    in.readBlock(new Range(row, row + height), new Range(column, column + width), block);
    return (int) (height * width);
  }
}
