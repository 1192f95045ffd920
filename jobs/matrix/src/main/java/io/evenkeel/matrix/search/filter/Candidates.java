package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Matches;
import io.evenkeel.matrix.search.match.PairMask;
import io.evenkeel.matrix.search.match.SortableBits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * For each row of a panel, the rows of another that may yet prove to be its matches. They wait with
 * upper bounds on their {@link Metric#similarity}, since most are overtaken before they need a
 * score. A row's cutoff is a similarity below which nothing can be listed, and it only rises.
 */
public final class Candidates {
  /** A candidate is a long that orders as its bound does, with its row in the lowest bits. */
  private static final int ROW_BITS = 20;

  public static final int MAX_PANEL_ROWS = 1 << 17;

  /** More than the share by which a bound grows when it is cut to fit. */
  private static final double PACKING_SHARE = 0x1p-29;

  private static final int MAX_WAITING = 1 << 14;

  /** Scores cannot be told apart within the rough product's error, so more than K must wait. */
  private static final int SPARE_PLACES = 256;

  private static final int LOCKS = 256;
  private static final int ROWS_PER_ITEM = 64;

  private final Criteria criteria;
  private final KernelThreads threads;
  private final int capacity;
  private final LongBuffer waiting;

  private final RowStates states;
  private final Object[] locks = Stream.generate(Object::new).limit(LOCKS).toArray();
  private final LongAdder rejected = new LongAdder();
  private final List<Collector> collectors = new ArrayList<>();
  private volatile boolean droppedNaN;

  /**
   * Where a panel's matches go.
   *
   * @param firstQuery the panel's first row, as {@code matches} counts them
   * @param firstPartner the first row of the other panel, within its table
   * @param mask on this panel's rows as queries
   * @param mirrorMask on the other panel's
   */
  public record Destination(
      Matches matches, int firstQuery, int firstPartner, PairMask mask, PairMask mirrorMask) {}

  /** {@code memory} has {@link #bytesPerRow} for each row. */
  public Candidates(Criteria criteria, KernelThreads threads, int maxRows, ByteBuffer memory) {
    this.criteria = criteria;
    this.threads = threads;
    this.capacity = capacity(criteria);
    this.waiting = memory.asLongBuffer();
    this.states = new RowStates(maxRows);
  }

  public static long bytesPerRow(Criteria criteria) {
    return (long) capacity(criteria) * Long.BYTES;
  }

  /** Begins a comparison, for a panel of so many rows. */
  public void start(int rows, Destination destination, Supplier<Scorer> scorers) {
    collectors.clear();
    for (int thread = 0; thread < threads.size(); thread++) {
      collectors.add(new Collector(destination, scorers.get()));
    }
    for (int row = 0; row < rows; row++) {
      states.start(
          row,
          criteria.similarityBelow(destination.matches().minScore(destination.firstQuery() + row)));
      setCount(row, 0);
    }
  }

  double cutoff(int row) {
    return states.cutoff(row);
  }

  boolean mayMatch(int partner) {
    return collectors.get(0).destination.mask().allows(partner);
  }

  Collector collector(int thread) {
    return collectors.get(thread);
  }

  /** To be held while collecting for a group of rows, which the filter numbers as it likes. */
  Object lock(int group) {
    return locks[group % LOCKS];
  }

  /** As {@link Collector#offer}, for a row that other threads may have too. */
  void offerShared(int thread, int row, int partner, double estimate, double error)
      throws IOException {
    // A cutoff only rises, so one that is read without the lock is safe.
    if (estimate + error >= cutoff(row)) {
      synchronized (lock(row)) {
        collector(thread).offer(row, partner, estimate, error);
      }
    }
  }

  /** Takes a pair whose score is known already, for a row that other threads may have too. */
  void keepShared(int thread, int row, int partner, double score) throws IOException {
    Collector collector = collector(thread);
    if (collector.allows(row, partner)) {
      synchronized (lock(row)) {
        collector.keep(row, partner, criteria.round(score));
      }
    }
  }

  /** Whether a pair that may match was left out because its score is NaN. */
  public boolean droppedNaN() {
    return droppedNaN;
  }

  /** How many pairs have been scored in vain. */
  long rejected() {
    return rejected.sum();
  }

  /** Makes the cutoffs of a group's rows as high as their candidates' bounds can. */
  void raiseCutoffs(int thread, int group, int[] rows) throws IOException {
    synchronized (lock(group)) {
      for (int row : rows) {
        collector(thread).select(row);
      }
    }
  }

  /** Scores all that are waiting, and every pair with an irregular row. */
  void finish(Panel rows, Panel partners) throws IOException {
    int[] irregularPartners = partners.irregularRows();
    forEachRow(
        rows.size(),
        (collector, row) -> {
          collector.reduce(row, 0);
          int unbounded = rows.isRegular(row) ? irregularPartners.length : partners.size();
          for (int i = 0; i < unbounded; i++) {
            collector.scoreIfAllowed(row, rows.isRegular(row) ? irregularPartners[i] : i);
          }
        });
  }

  /** Work on one row, which no other thread has. */
  interface RowWork {
    void run(Collector collector, int row) throws IOException;
  }

  void forEachRow(int rows, RowWork work) throws IOException {
    threads.forEachItem(
        (rows + ROWS_PER_ITEM - 1) / ROWS_PER_ITEM,
        (thread, item) -> {
          for (int row = item * ROWS_PER_ITEM;
              row < Math.min(rows, (item + 1) * ROWS_PER_ITEM);
              row++) {
            work.run(collectors.get(thread), row);
          }
        });
  }

  /** A higher cutoff saves offers and costs a selection, so it is raised as the list doubles. */
  private void setCount(int row, int count) {
    int topK = criteria.topK();
    states.setWaiting(
        row, count, topK == 0 ? capacity : Math.min(capacity, 2 * Math.max(count, topK) + 2));
  }

  /** After a selection, so that there is room for more. */
  private int mostWaiting() {
    return capacity * 3 / 4;
  }

  private static int capacity(Criteria criteria) {
    return Math.min(MAX_WAITING, 4 * criteria.topK() + SPARE_PLACES);
  }

  /** Orders as the double does. Two of them can be subtracted without overflow. */
  private static long ordinal(double value) {
    return SortableBits.of(value) >> 1;
  }

  private static long pack(double bound, int partner) {
    return (((ordinal(bound) >> ROW_BITS) + 1) << ROW_BITS) | partner;
  }

  private static double boundOf(long candidate) {
    return SortableBits.toDouble(candidate << 1);
  }

  private static int partnerOf(long candidate) {
    return (int) candidate & ((1 << ROW_BITS) - 1);
  }

  /** One thread's access. */
  final class Collector {
    private final Destination destination;
    private final Scorer scorer;
    private final long[] list = new long[capacity];
    private final int[] batch = new int[Scorer.BATCH];
    private final double[] bounds = new double[Scorer.BATCH];
    private final double[] scores = new double[Scorer.BATCH];

    private Collector(Destination destination, Scorer scorer) {
      this.destination = destination;
      this.scorer = scorer;
    }

    /** Takes a pair whose similarity is within {@code error} of the estimate. */
    void offer(int row, int partner, double estimate, double error) throws IOException {
      if (add(row, partner, estimate, error)) {
        select(row);
      }
    }

    /** As {@link #offer}, but returns true if the caller must {@link #select} before the next. */
    boolean add(int row, int partner, double estimate, double error) {
      long candidate = pack(estimate + error, partner);
      states.noteError(row, error);
      // Without a branch: one that misses the cutoff is overwritten by the next.
      waiting.put(row * capacity + states.waiting(row), candidate);
      return states.addWaiting(row, (ordinal(cutoff(row)) - 1 - candidate) >>> 63);
    }

    /** Raises a row's cutoff as far as its candidates allow, and makes room for more. */
    void select(int row) throws IOException {
      reduce(row, mostWaiting());
    }

    /** Returns false only if the pair was scored, and is not wanted. */
    boolean scoreIfAllowed(int row, int partner) throws IOException {
      return !allows(row, partner)
          || keep(row, partner, criteria.round(scorer.score(row, partner)));
    }

    /** Leaves at most so many waiting, by the cheapest means that is enough. */
    private void reduce(int row, int most) throws IOException {
      int size = states.waiting(row);
      if (size == 0) {
        return;
      }
      waiting.get(row * capacity, list, 0, size);
      if (!destination.mask().allowsAll(row)) {
        size = keepAllowed(row, size);
      }
      int best = Math.min(size, criteria.topK());
      if (best > 0 && best < size) {
        QuickSelect.moveLargestFirst(list, size, best);
        // K pairs are sure to reach this.
        double bound = boundOf(list[best - 1]);
        double least = bound - 2 * states.maxError(row) - Math.abs(bound) * PACKING_SHARE;
        raiseCutoff(row, criteria.round(criteria.metric().score(least)));
      }
      size = keepPromising(row, best, size, best);
      if (size > most) {
        rescore(row, best);
        size = keepPromising(row, best, size, 0);
      }
      if (size > most) {
        rescore(row, size);
        size = 0;
      }
      waiting.put(row * capacity, list, 0, size);
      setCount(row, size);
    }

    private int keepAllowed(int row, int size) {
      int kept = 0;
      for (int i = 0; i < size; i++) {
        list[kept] = list[i];
        kept += allows(row, partnerOf(list[i])) ? 1 : 0;
      }
      return kept;
    }

    /**
     * Moves those of a range that reach the cutoff to {@code start}, and returns where they end.
     */
    private int keepPromising(int row, int from, int to, int start) {
      long below = ordinal(cutoff(row)) - 1;
      int end = start;
      for (int i = from; i < to; i++) {
        long candidate = list[i];
        list[end] = candidate;
        end += (int) ((below - candidate) >>> 63);
      }
      return end;
    }

    /** Scores those of the first so many that still reach the cutoff. */
    private void rescore(int row, int count) throws IOException {
      int inVain = 0;
      for (int next = 0; next < count; ) {
        int size = 0;
        for (; next < count && size < batch.length; next++) {
          batch[size] = partnerOf(list[next]);
          bounds[size] = boundOf(list[next]);
          size += bounds[size] >= cutoff(row) ? 1 : 0;
        }
        scorer.score(row, batch, size, scores);
        for (int i = 0; i < size; i++) {
          if (criteria.metric().similarity(scores[i]) > bounds[i]) {
            throw new IOException(
                "A score is above its bound: a kernel or this node's hardware computed wrongly");
          }
          inVain += keep(row, batch[i], criteria.round(scores[i])) ? 0 : 1;
        }
      }
      rejected.add(inVain);
    }

    private boolean keep(int row, int partner, double score) throws IOException {
      Matches matches = destination.matches();
      int query = destination.firstQuery() + row;
      if (!criteria.admits(score)) {
        if (Double.isNaN(score) && !droppedNaN) {
          droppedNaN = true;
        }
        return false;
      }
      if (!matches.add(query, destination.firstPartner() + partner, score)) {
        return false;
      }
      raiseCutoff(row, matches.minScore(query));
      return true;
    }

    private void raiseCutoff(int row, double score) {
      states.raiseCutoff(row, criteria.similarityBelow(score));
    }

    private boolean allows(int row, int partner) {
      return destination.mask().allows(row, partner, destination.mirrorMask());
    }
  }
}
