package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Optional;

/** Writes a sparse matrix row by row, with its zeros. A unit is {@code unitEntries} entries. */
record ExpandWork(
    @JsonProperty("matrix") SparseMatrix matrix,
    @JsonProperty("unitEntries") long unitEntries,
    @JsonProperty("format") OutputFormat format,
    @JsonProperty("directory") URI directory)
    implements Work {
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
                Shape.of(matrix.rows(), matrix.columns()), format.type(), null, Encoder.Table.NONE),
            entries.from(),
            null,
            null),
        sink -> expand(fileSystems, entries, sink, attempt));
  }

  private long expand(FileSystems fileSystems, Range range, BatchSink sink, RunningAttempt attempt)
      throws IOException {
    long columns = matrix.columns();
    double[] run = new double[(int) Math.min(WriteArrayWork.RUN_ENTRIES, range.length())];
    try (SparseReader in = new SparseReader(fileSystems, matrix)) {
      in.seek(range.from() / columns, (range.to() - 1) / columns + 1);
      long entry = nextEntry(in, columns);
      for (long first = range.from(); first < range.to(); first += run.length) {
        int count = (int) Math.min(run.length, range.to() - first);
        Arrays.fill(run, 0);
        for (; entry < first + count; entry = nextEntry(in, columns)) {
          if (entry >= first) {
            run[(int) (entry - first)] = in.value();
          }
        }
        sink.values(run, count);
        attempt.progress((double) (first + count - range.from()) / (double) range.length());
      }
      return in.bytesRead();
    }
  }

  /** Moves to the next entry of any row, and returns its index in row order. */
  private static long nextEntry(SparseReader in, long columns) throws IOException {
    while (!in.nextEntry()) {
      if (!in.nextRow()) {
        return Long.MAX_VALUE;
      }
    }
    return in.row() * columns + in.column();
  }
}
