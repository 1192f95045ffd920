package io.evenkeel.matrix.load;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.PartOutput;
import io.evenkeel.formats.spi.ReadResult;
import io.evenkeel.matrix.graph.OverflowCheck;
import io.evenkeel.matrix.kernel.BufferPool;
import io.evenkeel.matrix.shuffle.RunSorter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Runs one attempt at a {@link ParseWork}, and stores the batches that the format gives it. */
final class ParseRunner implements BatchSink, Closeable {
  private final FileSystems fileSystems;
  private final ParseWork work;

  private final PartOutput numbers;
  private final RunSorter runs;
  private final IdWriter ids;
  private final IdWriter columnIds;
  private final EntryBlocks blocks;
  private final OverflowCheck overflows = new OverflowCheck();
  private int minColumn = Integer.MAX_VALUE;
  private int maxColumn = -1;

  private ParseRunner(FileSystems fileSystems, ParseWork work, String attemptId)
      throws IOException {
    this.fileSystems = fileSystems;
    this.work = work;
    this.ids = new IdWriter(fileSystems, work.directory(), attemptId + ".ids");
    this.columnIds = new IdWriter(fileSystems, work.directory(), attemptId + ".columns");
    this.numbers = create(attemptId);
    this.runs = new RunSorter(numbers);
    this.blocks = new EntryBlocks(numbers, ids, columnIds);
  }

  static TaskResult run(ParseWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    attempt.enter(Phase.READING);
    // A large page of Parquet would not fit in the container beside an earlier product's buffers.
    BufferPool.of(worker).release();
    Range units = attempt.seal();
    try (ParseRunner runner = new ParseRunner(worker.fileSystems(), work, attempt.id())) {
      runner.checkUnchanged();
      ReadResult read = work.split().read(worker.fileSystems(), units, runner, attempt::progress);
      runner.checkUnchanged();
      return runner.finish(read);
    }
  }

  @Override
  public void values(double[] values, int count) throws IOException {
    overflows.add(values, count, work.type());
    numbers.binary(values, count);
  }

  @Override
  public void values(ByteBuffer values, ElementType type) throws IOException {
    if (type == work.type()) {
      numbers.bytes(values);
    } else {
      BatchSink.super.values(values, type);
    }
  }

  @Override
  public void entries(long[] rows, int[] columns, double[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      minColumn = Math.min(minColumn, columns[i]);
      maxColumn = Math.max(maxColumn, columns[i]);
      if (work.transposed()) {
        runs.add(/* row= */ columns[i], /* column= */ (int) rows[i], values[i]);
      } else {
        runs.add(rows[i], columns[i], values[i]);
      }
    }
  }

  @Override
  public void entry(byte[] row, byte[] column, double value) throws IOException {
    blocks.add(row, column, value);
  }

  @Override
  public void id(byte[] id) throws IOException {
    ids.add(id);
  }

  @Override
  public void close() throws IOException {
    try (numbers;
        columnIds) {
      ids.close();
    }
  }

  private void checkUnchanged() throws IOException {
    for (PinnedFile file : work.split().pinned()) {
      file.check(fileSystems);
    }
  }

  private TaskResult finish(ReadResult read) throws IOException {

    ParseResult result =
        new ParseResult(
            read.lines(),
            read.records(),
            read.emptyRows(),
            read.droppedRows(),
            read.warnings(),
            ids.finish(),
            columnIds.finish(),
            blocks.finish(),
            runs.finish(),
            maxColumn < 0 ? null : new Range(minColumn, maxColumn + 1L),
            read.fault());
    return overflows.addTo(
        new TaskResult(read.bytesRead(), numbers.finish()).with(ParseResult.KEY, result));
  }

  private PartOutput create(String name) throws IOException {
    return new PartOutput(
        fileSystems, FileSystems.child(work.directory(), name), work.type(), false);
  }
}
