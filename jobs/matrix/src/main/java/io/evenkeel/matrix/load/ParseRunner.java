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

  private ParseRunner(FileSystems fileSystems, ParseWork work, String attemptId)
      throws IOException {
    this.fileSystems = fileSystems;
    this.work = work;
    this.ids = new IdWriter(fileSystems, work.directory(), ParseWork.idPart(attemptId));
    this.numbers = create(attemptId);
    this.runs = new RunSorter(numbers);
  }

  static TaskResult run(ParseWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    attempt.enter(Phase.READING);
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
    numbers.binary(values, count);
  }

  @Override
  public void values(float[] values, int count) throws IOException {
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
      runs.add(
          work.transposed()
              ? SortedRuns.key(columns[i], (int) rows[i])
              : SortedRuns.key(rows[i], columns[i]),
          values[i]);
    }
  }

  @Override
  public void id(byte[] id) throws IOException {
    ids.add(id);
  }

  @Override
  public void close() throws IOException {
    try (numbers) {
      ids.close();
    }
  }

  private void checkUnchanged() throws IOException {
    for (PinnedFile file : work.split().pinned()) {
      file.check(fileSystems);
    }
  }

  private TaskResult finish(ReadResult read) throws IOException {
    runs.flush();

    ParseResult result =
        new ParseResult(
            read.lines(),
            read.records(),
            read.emptyRows(),
            read.droppedRows(),
            read.warnings(),
            ids.finish(),
            runs.entries(),
            runs.sampledRows(),
            read.fault());
    return new TaskResult(read.bytesRead(), numbers.finish()).with(ParseResult.KEY, result);
  }

  private PartOutput create(String name) throws IOException {
    return new PartOutput(
        fileSystems, FileSystems.child(work.directory(), name), work.type(), false);
  }
}
