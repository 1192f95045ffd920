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

  private final FileSystems fileSystems;
  private final MergeEntriesWork work;
  private final List<RunCursor> cursors = new ArrayList<>();

  // A heap of the runs, least key first, and among equal keys the earlier run.
  private int[] runs = new int[0];
  private long[] keys = new long[0];

  MergeEntriesRunner(FileSystems fileSystems, MergeEntriesWork work) {
    this.fileSystems = fileSystems;
    this.work = work;
  }

  TaskResult run(RunningAttempt attempt) throws IOException {
    attempt.enter(Phase.WRITING);
    Range rows = work.rows(attempt.seal());
    long merged = 0;
    try (RangeReader file = work.runs().open(fileSystems);
        PartWriter part =
            new PartWriter(fileSystems, FileSystems.child(work.directory(), attempt.id()))) {
      open(file, rows);
      SparseWriter out = new SparseWriter(part::write, work.type());
      for (long row = rows.from(); row < rows.to(); row++) {
        while (SortedRuns.row(keys[0]) == row) {
          long key = keys[0];
          double sum = take();
          for (merged++; keys[0] == key; merged++) {
            sum += take();
          }
          out.add(SortedRuns.column(key), sum);
        }
        out.endRow();
        if (row % REPORT_ROWS == 0) {
          attempt.progress((double) (row - rows.from()) / (double) rows.length());
        }
      }
      SparsePart written = out.finish(attempt.id(), rows.from());
      return new TaskResult(merged * SortedRuns.ENTRY_BYTES, part.finish())
          .with(SparsePart.KEY, written);
    }
  }

  private void open(RangeReader file, Range rows) throws IOException {
    long count =
        work.parts().stream().mapToLong(part -> part.entries() / SortedRuns.RUN_ENTRIES + 1).sum();
    int each = (int) Math.max(1, Math.min(MAX_BUFFERED_EACH, BUFFERED_ENTRIES / (count + 1)));
    long start = 0;
    for (MergeEntriesWork.Part part : work.parts()) {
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
