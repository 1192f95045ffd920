package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.HitLimits;
import io.evenkeel.matrix.kernel.Hits;
import io.evenkeel.matrix.search.filter.RoughProduct.Side;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Compares a tile of queries with a tile of the corpus, for one thread. It reads cutoffs without a
 * lock, which is safe because they only rise.
 */
final class TileComparer {
  static final int MAX_QUERIES = HitLimits.MAX_COLUMNS;
  static final int MAX_CORPUS_ROWS = HitLimits.MAX_ROWS;

  /** Limits are held to these, so that nothing overflows when two are added to an entry. */
  private static final int MAX_LIMIT = 2 * RoughProduct.MAX_UNITS;

  private static final int MIN_LIMIT = -2 * MAX_LIMIT;
  private static final int BATCH_HITS = 512;

  /**
   * Where one tile's candidates go.
   *
   * @param lock is held while they are collected
   */
  record Target(Candidates candidates, Object lock) {}

  private final int thread;
  private final Metric metric;
  private final Centre centre;
  private final double roundingShare;
  private final ScanBuffers buffers;
  private final HitLimits forwardLimits = new HitLimits();
  private final HitLimits mirroredLimits = new HitLimits();
  private final long[] batch = new long[BATCH_HITS];

  /** {@code memory} has {@link ScanBuffers#bytes} for each thread. */
  TileComparer(int thread, Metric metric, int dimension, Centre centre, ByteBuffer memory) {
    this.thread = thread;
    this.metric = metric;
    this.centre = centre;
    this.roundingShare = Panel.roundingShare(dimension);
    this.buffers = ScanBuffers.of(thread, dimension, memory);
  }

  /**
   * Returns false if the vectors' lengths alone rule out every pair, so that it did not multiply.
   */
  boolean compare(
      RoughProduct rough,
      Tile queries,
      Tile corpus,
      Side side,
      Target forward,
      @Nullable Target mirrored)
      throws IOException {
    double rounding = roundingShare * centre.magnitude(metric, queries.maxLength, corpus.maxLength);
    if (isHopeless(queries, corpus, forward, rounding)
        && (mirrored == null || isHopeless(corpus, queries, mirrored, rounding))) {
      return false;
    }
    Operand columns = new Operand(queries, queries.encoded(rough, side));
    Operand rows = new Operand(corpus, corpus.encoded(rough, Side.CORPUS));
    Estimates ofQueries = new Estimates(rough, columns, rows, rounding, forward);
    ofQueries.setLimits(forwardLimits.columns(), forwardLimits.rows());
    if (mirrored == null) {
      rough.scan(rows.encoded(), columns.encoded(), forwardLimits, forwardLimits, buffers);
    } else {
      Estimates ofCorpus = new Estimates(rough, rows, columns, rounding, mirrored);
      ofCorpus.setLimits(mirroredLimits.rows(), mirroredLimits.columns());
      rough.scan(rows.encoded(), columns.encoded(), forwardLimits, mirroredLimits, buffers);
      ofCorpus.collect(mirroredLimits, /* ownRows= */ true);
    }
    ofQueries.collect(mirrored == null ? null : forwardLimits, /* ownRows= */ false);
    return true;
  }

  /** By the Cauchy–Schwarz inequality. */
  private static boolean isHopeless(Tile own, Tile other, Target target, double rounding) {
    for (int i = 0; i < own.size(); i++) {
      double bound = own.lengths[i] * other.maxLength + own.biases[i] + other.maxBias + rounding;
      if (bound >= target.candidates().cutoff(own.rows[i])) {
        return false;
      }
    }
    return true;
  }

  /** Moves the hits that exceed these limits to the batch's start, without a branch. */
  private int keepAbove(HitLimits limits, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long hit = batch[i];
      batch[kept] = hit;
      int limit = limits.rows()[Hits.rowOf(hit)] + limits.columns()[Hits.columnOf(hit)];
      kept += (limit - Hits.entryOf(hit)) >>> 31;
    }
    return kept;
  }

  private record Operand(Tile tile, RoughProduct.Encoded encoded) {}

  /** The product, as estimates of the similarities of one tile's rows to those of the other. */
  private final class Estimates {
    private final Tile own;
    private final Tile other;
    private final double[] ownErrors;
    private final double[] otherErrors;
    private final double maxOtherError;
    private final int zero;
    private final double[] ownSteps;
    private final double otherStep;
    private final double maxUnit;
    private final double rounding;
    private final Target target;
    private final Candidates.Collector collector;

    Estimates(
        RoughProduct rough, Operand own, Operand other, double roundingInFloat64, Target target) {
      this.own = own.tile();
      this.other = other.tile();
      this.ownErrors = own.encoded().errors();
      this.otherErrors = other.encoded().errors();
      this.maxOtherError = other.encoded().maxError();
      this.zero = rough.zero();
      this.ownSteps = own.encoded().steps();
      this.otherStep = other.encoded().maxStep();
      this.maxUnit = own.encoded().maxStep() * otherStep;
      this.rounding = roundingInFloat64 + rough.roundingUnits() * maxUnit;
      this.target = target;
      this.collector = target.candidates().collector(thread);
    }

    /** No entry that is at most the sum of its two limits can reach its cutoff. */
    void setLimits(int[] ownLimits, int[] otherLimits) {
      for (int i = 0; i < own.size(); i++) {
        double needed =
            target.candidates().cutoff(own.rows[i])
                - own.biases[i]
                - other.maxBias
                - error(i, other.maxLength, maxOtherError);
        ownLimits[i] =
            zero + Math.min(MAX_LIMIT, Math.max(MIN_LIMIT, (int) (needed / unit(i)))) - 2;
      }
      double perUnit = 1 / maxUnit;
      for (int j = 0; j < other.size(); j++) {
        otherLimits[j] = Math.min(MAX_LIMIT, (int) ((other.maxBias - other.biases[j]) * perUnit));
      }
    }

    /**
     * @param limits this tile's, if the other's have let hits through too
     * @param ownRows whether the product's rows are this tile's, or its columns are
     */
    void collect(@Nullable HitLimits limits, boolean ownRows) throws IOException {
      Hits hits = buffers.hits();
      synchronized (target.lock()) {
        for (int first = 0; first < hits.size(); first += batch.length) {
          int count = hits.copy(first, batch);
          offer(limits == null ? count : keepAbove(limits, count), ownRows);
        }
      }
    }

    private void offer(int count, boolean ownRows) throws IOException {
      for (int at = add(0, count, ownRows); at < count; at = add(at + 1, count, ownRows)) {
        collector.select(own.rows[ownRows ? Hits.rowOf(batch[at]) : Hits.columnOf(batch[at])]);
      }
    }

    /**
     * Stops at the hit after which a selection is due, and returns its index. With the selection
     * inlined, this loop would take the JIT compiler ten times as long.
     */
    private int add(int from, int to, boolean ownRows) {
      for (int at = from; at < to; at++) {
        long hit = batch[at];
        int i = ownRows ? Hits.rowOf(hit) : Hits.columnOf(hit);
        int j = ownRows ? Hits.columnOf(hit) : Hits.rowOf(hit);
        double estimate = (Hits.entryOf(hit) - zero) * unit(i) + own.biases[i] + other.biases[j];
        double error = error(i, other.lengths[j], otherErrors[j]);
        if (collector.add(own.rows[i], other.rows[j], estimate, error)) {
          return at;
        }
      }
      return to;
    }

    private double unit(int i) {
      return ownSteps[i] * otherStep;
    }

    private double error(int i, double otherLength, double otherError) {
      return ownErrors[i] * (otherLength + otherError) + own.lengths[i] * otherError + rounding;
    }
  }
}
