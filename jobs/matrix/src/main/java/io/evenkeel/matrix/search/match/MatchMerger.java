package io.evenkeel.matrix.search.match;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.matrix.SparseWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.UUID;

/**
 * Merges runs, which each list some matches for the same queries, a row a query and in order. Its
 * own runs on the local disk last until it is closed.
 */
public final class MatchMerger implements Closeable {
  /** Each reader has a few megabytes on the heap. */
  private static final int MAX_OPEN_RUNS = 12;

  private final Criteria criteria;
  private final FileSystems fileSystems;
  private final Path scratch;
  private final List<Path> files = new ArrayList<>();
  private long bytesRead;

  public MatchMerger(Criteria criteria, FileSystems fileSystems, Path scratch) {
    this.criteria = criteria;
    this.fileSystems = fileSystems;
    this.scratch = scratch;
  }

  /** Writes these rows, with the best K matches of each. A match in several runs counts once. */
  public void merge(List<SparseMatrix> runs, Range rows, SparseWriter writer, Runnable onRow)
      throws IOException {
    if (runs.size() <= MAX_OPEN_RUNS) {
      mergeAtOnce(runs, rows, writer, onRow);
      return;
    }
    List<SparseMatrix> fewer = new ArrayList<>();
    for (int first = 0; first < runs.size(); first += MAX_OPEN_RUNS) {
      List<SparseMatrix> group = runs.subList(first, Math.min(runs.size(), first + MAX_OPEN_RUNS));
      fewer.add(writeRun(run -> mergeAtOnce(group, rows, run, onRow)));
    }
    merge(fewer, new Range(0, rows.length()), writer, onRow);
  }

  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
  }

  SparseMatrix writeRun(MatchRows rows) throws IOException {
    Path file = Files.createDirectories(scratch).resolve("matches-" + UUID.randomUUID());
    files.add(file);
    SparsePart run = rows.save(fileSystems, file.toUri(), 0, criteria.type());
    return new SparseMatrix(
        run.rows(), SparseMatrix.MAX_LENGTH, criteria.type(), scratch.toUri(), List.of(run));
  }

  private void mergeAtOnce(List<SparseMatrix> runs, Range rows, SparseWriter writer, Runnable onRow)
      throws IOException {
    List<SparseReader> readers =
        runs.stream().map(run -> new SparseReader(fileSystems, run)).toList();
    PriorityQueue<SparseReader> heads = new PriorityQueue<>(this::compare);
    try {
      readers.forEach(reader -> reader.seek(rows.from(), rows.to()));
      for (long row = rows.from(); row < rows.to(); row++) {
        heads.clear();
        for (SparseReader reader : readers) {
          if (reader.nextRow() && reader.nextEntry()) {
            heads.add(reader);
          }
        }
        writeRow(heads, writer);
        onRow.run();
      }
    } finally {
      for (SparseReader reader : readers) {
        bytesRead += reader.bytesRead();
        reader.close();
      }
    }
  }

  private void writeRow(PriorityQueue<SparseReader> heads, SparseWriter writer) throws IOException {
    int room = criteria.topK() > 0 ? criteria.topK() : Integer.MAX_VALUE;
    for (int last = -1; room > 0 && !heads.isEmpty(); ) {
      SparseReader best = heads.remove();
      if (best.column() != last) {
        last = best.column();
        writer.add(last, best.value());
        room--;
      }
      if (best.nextEntry()) {
        heads.add(best);
      }
    }
    writer.endRow();
  }

  private int compare(SparseReader a, SparseReader b) {
    Metric metric = criteria.metric();
    return criteria.compare(
        a.column(), metric.shown(a.value()), b.column(), metric.shown(b.value()));
  }
}
