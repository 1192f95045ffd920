package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.spi.BatchSink;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/** Writes a sparse matrix row by row, with its zeros. */
record ExpandWork(@JsonProperty("matrix") SparseMatrix matrix, @JsonProperty("part") DensePart part)
    implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return part.describe(range);
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    return part.write(
        attempt, worker, (entries, sink) -> expand(worker.fileSystems(), entries, sink, attempt));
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
      if (!in.nextFilledRow()) {
        return Long.MAX_VALUE;
      }
    }
    return in.row() * columns + in.column();
  }
}
