package io.evenkeel.matrix.search.match;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Any number of matches. Whenever its buffer is full, it is sorted into a run on the local disk.
 */
final class SpillingMatches implements Matches {
  private static final int BUFFERED = 1 << 18;

  private final Criteria criteria;
  private final int queryCount;
  private final MatchMerger merger;
  private final List<SparseMatrix> runs = new ArrayList<>();

  /** For each query, the place of its latest match, counting from 1; or 0. */
  private final int[] latest;

  /** Likewise for each match, that of its query's one before. */
  private final int[] earlier = new int[BUFFERED];

  private final int[] matches = new int[BUFFERED];
  private final double[] scores = new double[BUFFERED];
  private int size;

  SpillingMatches(Criteria criteria, int queryCount, MatchMerger merger) {
    this.criteria = criteria;
    this.queryCount = queryCount;
    this.merger = merger;
    this.latest = new int[queryCount];
  }

  @Override
  public synchronized boolean add(int query, int match, double score) throws IOException {
    if (size == BUFFERED) {
      spill();
    }
    earlier[size] = latest[query];
    latest[query] = size + 1;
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
    MatchSorter sorter = new MatchSorter(criteria, size, writer);
    int[] places = new int[size];
    for (int query = 0; query < count; query++) {
      int found = 0;
      for (int next = latest[query]; next > 0; next = earlier[next - 1]) {
        places[found++] = next - 1;
      }
      sorter.writeRow(found, i -> matches[places[i]], i -> scores[places[i]]);
    }
    Arrays.fill(latest, 0);
    size = 0;
  }
}
