package io.evenkeel.matrix.convert;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.text.Notation;
import io.evenkeel.formats.text.RowIds;
import io.evenkeel.matrix.work.FormatWork;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes a sparse matrix for the user: as a list of its entries, or with all its zeros. */
final class SparseRunner {
  private static final int RUN_ENTRIES = 1 << 16;
  private static final int REPORT_ROWS = 1 << 10;

  private final FileSystems fileSystems;
  private final Path scratch;

  SparseRunner(FileSystems fileSystems, Path scratch) {
    this.fileSystems = fileSystems;
    this.scratch = scratch;
  }

  TaskResult run(FormatWork.WriteEntries work, RunningAttempt attempt) throws IOException {
    Range weight = attempt.seal();
    Notation notation = work.format().notation();
    try (SparseReader in = new SparseReader(fileSystems, work.matrix());
        Printer out = new Printer(fileSystems, work.directory(), attempt.id(), work.format())) {
      long from = in.rowAt(weight.from(), 1);
      long to = in.rowAt(weight.to(), 1);
      try (Labels rows = labels(work.rowIds(), from, to, notation);
          Labels columns = labels(work.columnIds(), 0, work.matrix().columns(), notation)) {
        for (in.seek(from, to); in.nextRow(); ) {
          while (in.nextEntry()) {
            rows.print(in.row(), out);
            out.character(notation.delimiter());
            columns.print(in.column(), out);
            out.character(notation.delimiter());
            out.number(in.value());
            out.character('\n');
          }
          if (in.row() % REPORT_ROWS == 0) {
            attempt.progress((double) (in.row() - from) / (double) (to - from));
          }
        }
      }
      return new TaskResult(in.bytesRead(), out.finish());
    }
  }

  TaskResult run(FormatWork.Expand work, RunningAttempt attempt) throws IOException {
    Range range = attempt.seal();
    long columns = work.matrix().columns();
    double[] run = new double[(int) Math.min(RUN_ENTRIES, range.length())];
    try (SparseReader in = new SparseReader(fileSystems, work.matrix());
        Printer out = new Printer(fileSystems, work.directory(), attempt.id(), work.format())) {
      DensePrinter dense = new DensePrinter(out, work.format().notation(), columns, range.from());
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
        dense.print(run, count);
        attempt.progress((double) (first + count - range.from()) / (double) range.length());
      }
      return new TaskResult(in.bytesRead(), out.finish());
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

  private Labels labels(@Nullable RowIds ids, long from, long to, Notation notation)
      throws IOException {
    if (ids != null) {
      return IdLabels.load(fileSystems, ids, from, to, notation.delimiter(), scratch);
    }
    int base = notation == Notation.MARKET ? 1 : 0;
    return (index, out) -> out.index(index + base);
  }
}
