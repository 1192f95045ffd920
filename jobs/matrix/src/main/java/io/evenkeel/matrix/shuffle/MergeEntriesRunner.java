package io.evenkeel.matrix.shuffle;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseWriter;
import io.evenkeel.matrix.graph.OverflowCheck;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Merges a band of rows from every sorted run, and sums duplicates in the order of the file. */
final class MergeEntriesRunner {
  private static final int BUFFERED_ENTRIES = 1 << 21;
  private static final int MAX_BUFFERED_EACH = 1 << 14;
  private static final int REPORT_ROWS = 1 << 12;

  /** A writer keeps its index on the heap. */
  private static final int MAX_FILLED_ROWS = 1 << 20;

  private final FileSystems fileSystems;
  private final MergeEntriesWork work;
  private final List<RunCursor> cursors = new ArrayList<>();
  private final OverflowCheck overflows = new OverflowCheck();

  // A heap of the runs, least key first, and among equal keys the earlier run.
  private int[] runs = new int[0];
  private long[] keys = new long[0];

  private long merged;

  MergeEntriesRunner(FileSystems fileSystems, MergeEntriesWork work) {
    this.fileSystems = fileSystems;
    this.work = work;
  }

  TaskResult run(RunningAttempt attempt) throws IOException {
    attempt.enter(Phase.WRITING);
    Range rows = work.rows(attempt.seal());
    List<SparsePart> parts = new ArrayList<>();
    long bytesWritten = 0;
    try (RangeReader file = work.runs().open(fileSystems)) {
      open(file, rows);
      for (long first = rows.from(); first < rows.to(); ) {
        String name = parts.isEmpty() ? attempt.id() : attempt.id() + "." + parts.size();
        try (PartWriter part =
            new PartWriter(fileSystems, FileSystems.child(work.directory(), name))) {
          SparseWriter out = new SparseWriter(part::write, work.type());
          long end = fill(out, first, rows, attempt);
          parts.add(out.finish(name, first));
          bytesWritten += part.finish();
          first = end;
        }
      }
    }
    return overflows
        .addTo(new TaskResult(merged * SortedRuns.ENTRY_BYTES, bytesWritten))
        .with(MergedParts.KEY, new MergedParts(parts));
  }

  /** Writes as many rows as a part should hold, and returns the one after them. */
  private long fill(SparseWriter out, long first, Range rows, RunningAttempt attempt)
      throws IOException {
    for (int filled = 0; keys[0] != RunCursor.END && filled < MAX_FILLED_ROWS; filled++) {
      long row = SortedRuns.row(keys[0]);
      out.moveTo(row - first);
      while (SortedRuns.row(keys[0]) == row) {
        long key = keys[0];
        double sum = take();
        for (merged++; keys[0] == key; merged++) {
          sum += take();
        }
        overflows.add(sum, work.type());
        out.add(SortedRuns.column(key), sum);
      }
      if (filled % REPORT_ROWS == 0) {
        attempt.progress((double) (row - rows.from()) / (double) rows.length());
      }
    }
    long end = keys[0] == RunCursor.END ? rows.to() : SortedRuns.row(keys[0]);
    out.moveTo(end - first);
    return end;
  }

  private void open(RangeReader file, Range rows) throws IOException {
    long count =
        work.parts().stream().mapToLong(part -> part.entries() / SortedRuns.RUN_ENTRIES + 1).sum();
    int each = (int) Math.max(1, Math.min(MAX_BUFFERED_EACH, BUFFERED_ENTRIES / (count + 1)));
    long start = 0;
    for (MergeEntriesWork.MergeInput part : work.parts()) {
      for (long left = part.entries(); left > 0; left -= SortedRuns.RUN_ENTRIES) {
        int entries = (int) Math.min(left, SortedRuns.RUN_ENTRIES);
        RunCursor cursor = new RunCursor(file, start, entries, part, rows, each);
        if (cursor.key() != RunCursor.END) {
          cursors.add(cursor);
        }
        start +=
            (long) SortedRuns.blocks(entries) * Integer.BYTES
                + (long) entries * SortedRuns.ENTRY_BYTES;
      }
    }
    // Sorted, they are a heap.
    runs =
        IntStream.range(0, cursors.size())
            .boxed()
            .sorted(Comparator.comparingLong(run -> cursors.get(run).key()))
            .mapToInt(Integer::intValue)
            .toArray();
    keys =
        cursors.isEmpty()
            ? new long[] {RunCursor.END}
            : IntStream.of(runs).mapToLong(run -> cursors.get(run).key()).toArray();
  }

  /** The value with the least key. Its run sinks to the place of its next. */
  private double take() throws IOException {
    int run = runs[0];
    RunCursor cursor = cursors.get(run);
    double value = cursor.value();
    cursor.advance();
    long key = cursor.key();
    int place = 0;
    for (int child = 1; child < runs.length; child = 2 * place + 1) {
      if (child + 1 < runs.length && precedes(child + 1, keys[child], runs[child])) {
        child++;
      }
      if (!precedes(child, key, run)) {
        break;
      }
      keys[place] = keys[child];
      runs[place] = runs[child];
      place = child;
    }
    keys[place] = key;
    runs[place] = run;
    return value;
  }

  private boolean precedes(int place, long key, int run) {
    return keys[place] < key || (keys[place] == key && runs[place] < run);
  }
}
