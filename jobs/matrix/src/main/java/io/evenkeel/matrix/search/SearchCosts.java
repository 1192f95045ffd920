package io.evenkeel.matrix.search;

import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.search.filter.FilterKind;
import java.net.URI;

/**
 * The seconds that the steps of a search take on a worker with so many standard cores.
 *
 * @param directory where the working files are
 */
record SearchCosts(SearchSpec spec, FilterKind filter, int cores, URI directory) {
  private static final double PAIR_SECONDS = 4e-10;
  private static final double INT8_PAIR_SECONDS = 1e-10;
  private static final double INT8_TERM_SECONDS = 5e-12;
  private static final double FLOAT32_TERM_SECONDS = 2.5e-11;
  private static final double SLICED_TERM_SECONDS = 4e-11;
  private static final double SPARSE_TERM_SECONDS = 4e-9;

  /** In real data, some columns are far commoner than others, so pairs share more. */
  private static final double SPARSE_SKEW = 8;

  /** Measuring and encoding an entry. */
  private static final double PREPARE_SECONDS = 3e-9;

  private static final double INDEX_SECONDS = 2e-8;

  /** Collecting, rescoring and writing, for each match that is kept. */
  private static final double MATCH_SECONDS = 1e-6;

  /** In a triangle, twice as many rows collect at once, and a row's estimates are rougher. */
  private static final double MIRRORED_MATCH_FACTOR = 2.5;

  static double rowBytes(Factor table) {
    return table instanceof DenseFactor stored
        ? (double) stored.columns() * stored.type().bytes()
        : (double) ((SparseFactor) table).matrix().bytes() / (double) table.rows();
  }

  /** Reading a row, and making it ready for the rough product. */
  double rowSeconds(Factor table) {
    URI place = table instanceof DenseFactor stored ? stored.file().path() : directory;
    double entries = isDense() ? (double) spec.dimension() : rowEntries(table);
    return StandardCosts.readSeconds(place, rowBytes(table))
        + (1 + entries)
            * (isDense() || table instanceof DenseFactor ? PREPARE_SECONDS / cores : INDEX_SECONDS);
  }

  double pairSeconds() {
    double seconds =
        switch (filter) {
          case INT8 -> INT8_PAIR_SECONDS + termsPerPair() * INT8_TERM_SECONDS;
          case DIRECT, FLOAT32 -> PAIR_SECONDS + termsPerPair() * FLOAT32_TERM_SECONDS;
          case SLICED -> PAIR_SECONDS + termsPerPair() * SLICED_TERM_SECONDS;
          case SPARSE -> {
            double most = Math.min(rowEntries(spec.queries()), rowEntries(spec.corpus()));
            yield Math.min(termsPerPair() * SPARSE_SKEW, most) * SPARSE_TERM_SECONDS;
          }
        };
    return seconds / cores;
  }

  /** For a pair whose estimate serves both of its rows. */
  double mirroredPairSeconds() {
    return pairSeconds()
        + (isDense()
            ? (filter == FilterKind.INT8 ? INT8_PAIR_SECONDS : PAIR_SECONDS) / 2 / cores
            : 0);
  }

  /** For all the matches that one attempt keeps for a query. */
  double matchSeconds() {
    return (double) Math.min(Math.max(1, spec.criteria().topK()), spec.corpus().rows())
        * MATCH_SECONDS
        / cores;
  }

  /** As {@link #matchSeconds}, for a row on either side of a triangle's cell. */
  double mirroredMatchSeconds() {
    return matchSeconds() * (isDense() ? MIRRORED_MATCH_FACTOR : 1);
  }

  /** Of sparse vectors, it is the columns that they would share if entries were spread evenly. */
  double termsPerPair() {
    return isDense()
        ? (double) spec.dimension()
        : rowEntries(spec.queries())
            * rowEntries(spec.corpus())
            / (double) Math.max(1, spec.dimension());
  }

  private boolean isDense() {
    return filter != FilterKind.SPARSE;
  }

  private static double rowEntries(Factor table) {
    return (double) table.entries() / (double) Math.max(1, table.rows());
  }
}
