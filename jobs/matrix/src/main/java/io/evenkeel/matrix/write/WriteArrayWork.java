package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.ArrayReader;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;

/** Writes a dense matrix row by row. A unit is {@code unitEntries} entries. */
record WriteArrayWork(
    @JsonProperty("array") StoredArray array,
    @JsonProperty("unitEntries") long unitEntries,
    @JsonProperty("format") OutputFormat format,
    @JsonProperty("directory") URI directory)
    implements Work {
  /** The most entries that a worker reorders at once, on its heap. */
  static final int BLOCK_ENTRIES = 1 << 22;

  /** The entries in a batch that needs no reordering. */
  static final int RUN_ENTRIES = 1 << 16;

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of((unitEntries == 1 ? "writing entries " : "writing rows ") + range.inWords());
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.WRITING);
    FileSystems fileSystems = worker.fileSystems();
    Range units = attempt.seal();
    Range entries = new Range(units.from() * unitEntries, units.to() * unitEntries);
    return OutputPart.write(
        fileSystems,
        FileSystems.child(directory, attempt.id()),
        format,
        new Encoder.Part(
            new Encoder.Schema(
                Shape.of(array.rows(), array.columns()), format.type(), null, Encoder.Table.NONE),
            entries.from(),
            null,
            null),
        sink -> copy(fileSystems, entries, sink, attempt));
  }

  private long copy(FileSystems fileSystems, Range entries, BatchSink sink, RunningAttempt attempt)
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
