package io.evenkeel.matrix.search;

import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.search.filter.DenseFilter;
import io.evenkeel.matrix.search.filter.FilterKind;

/** Chooses the filter of a search. */
final class FilterSelection {
  /** Sparse vectors that store so many of their entries are quicker to search as dense ones. */
  private static final double MIN_DENSE_SHARE = 0.01;

  /**
   * What 8 bits must promise to save on each core, since data may turn out to leave many
   * candidates.
   */
  private static final double MIN_INT8_SAVING_SECONDS = 0.05;

  private FilterSelection() {}

  static FilterKind choose(SearchSpec spec, int cores) {
    if (isSparse(spec.queries(), spec.corpus())) {
      return FilterKind.SPARSE;
    }
    if (spec.dimension() > DenseFilter.MAX_DIMENSION) {
      return FilterKind.SLICED;
    }
    if (spec.queries().rows() <= DenseFilter.FEW_QUERIES) {
      return FilterKind.DIRECT;
    }
    double saved =
        (double) spec.queries().rows()
            * DenseFilter.secondsSavedByInt8(
                (int) spec.dimension(), spec.corpus().rows(), spec.criteria().topK());
    return spec.int8() && saved / cores > MIN_INT8_SAVING_SECONDS
        ? FilterKind.INT8
        : FilterKind.FLOAT32;
  }

  /**
   * This decides the order of summation, and so the scores' last bits. It must therefore depend on
   * the tables alone, and not on their empty rows, which a {@link Packing} may have left out.
   */
  private static boolean isSparse(Factor queries, Factor corpus) {
    if (queries.columns() == 0) {
      return true;
    }
    if (queries instanceof SparseFactor sparse) {
      return corpus instanceof SparseFactor || staysSparse(sparse);
    }
    return corpus instanceof SparseFactor sparse && staysSparse(sparse);
  }

  private static boolean staysSparse(SparseFactor table) {
    double places = (double) table.matrix().filledRows() * (double) table.columns();
    return table.columns() > DenseFilter.MAX_DIMENSION
        || (double) table.entries() <= MIN_DENSE_SHARE * places;
  }
}
