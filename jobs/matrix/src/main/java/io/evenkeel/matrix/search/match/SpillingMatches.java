package io.evenkeel.matrix.search.match;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;

/**
 * Any number of matches. Whenever its buffer is full, it is sorted into a run on the local disk.
 */
final class SpillingMatches implements Matches {
  private static final int BUFFERED = 1 << 18;

  private final Criteria criteria;
  private final int queryCount;
  private final MatchMerger merger;
  private final List<SparseMatrix> runs = new ArrayList<>();
  private final int[] queries = new int[BUFFERED];
  private final int[] matches = new int[BUFFERED];
  private final double[] scores = new double[BUFFERED];
  private int size;

  SpillingMatches(Criteria criteria, int queryCount, MatchMerger merger) {
    this.criteria = criteria;
    this.queryCount = queryCount;
    this.merger = merger;
  }

  @Override
  public synchronized boolean add(int query, int match, double score) throws IOException {
    if (size == BUFFERED) {
      spill();
    }
    queries[size] = query;
    matches[size] = match;
    scores[size++] = score;
    return true;
  }

  @Override
  public double minScore(int query) {
    return criteria.minScore();
  }

  @Override
  public void write(int count, SparseWriter writer, Runnable onRow) throws IOException {
    if (runs.isEmpty()) {
      drain(count, writer);
    } else {
      spill();
      merger.merge(runs, new Range(0, count), writer, onRow);
    }
  }

  @Override
  public void close() throws IOException {
    merger.close();
  }

  private void spill() throws IOException {
    runs.add(merger.writeRun(writer -> drain(queryCount, writer)));
  }

  private void drain(int count, SparseWriter writer) throws IOException {
    if (size > 0) {
      new QuickSort().sort(new ListOrder(), 0, size);
    }
    for (int query = 0, next = 0; query < count; query++) {
      for (; next < size && queries[next] == query; next++) {
        writer.add(matches[next], criteria.metric().shown(scores[next]));
      }
      writer.endRow();
    }
    size = 0;
  }

  private final class ListOrder implements IndexedSortable {
    @Override
    public int compare(int i, int j) {
      return queries[i] != queries[j]
          ? Integer.compare(queries[i], queries[j])
          : criteria.compare(matches[i], scores[i], matches[j], scores[j]);
    }

    @Override
    public void swap(int i, int j) {
      int query = queries[i];
      int match = matches[i];
      double score = scores[i];
      queries[i] = queries[j];
      matches[i] = matches[j];
      scores[i] = scores[j];
      queries[j] = query;
      matches[j] = match;
      scores[j] = score;
    }
  }
}
