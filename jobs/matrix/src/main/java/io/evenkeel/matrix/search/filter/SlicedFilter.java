package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.search.match.Criteria;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Filters dense vectors that are too long to hold whole, in two passes over two panels. In the
 * first a {@link SlicedProduct} bounds every pair, and in the second a {@link SlicedScorer} scores
 * those that may match.
 */
public final class SlicedFilter implements Filter {
  /**
   * The sums of two panels are on the heap. With a power of two, the entries of a row that is
   * stored by columns would compete for a few of the cache's sets.
   */
  public static final int MAX_PANEL_ROWS = 500;

  /** With fewer rows in either panel, scoring every pair costs less than a second pass. */
  private static final int MIN_FILTERED_ROWS = 16;

  private final TaskContext context;
  private final Criteria criteria;
  private final SlicedPanel queries;
  private final SlicedPanel corpus;
  private final ByteBuffer productMemory;
  private final SlicedScorer scorer;
  private PairCounts counts = PairCounts.NONE;

  /** {@code memory} has buffers of the {@link #bufferSizes}. */
  public SlicedFilter(
      TaskContext context, Criteria criteria, FilterInputs inputs, List<ByteBuffer> memory) {
    PanelSize ofQueries = inputs.queryPanel();
    PanelSize ofCorpus = inputs.corpusPanel();
    int room =
        Math.min(ofQueries.entries() / ofQueries.rows(), ofCorpus.entries() / ofCorpus.rows());
    int depth = room - room % VectorSums.LANES;
    this.context = context;
    this.criteria = criteria;
    this.corpus =
        new SlicedPanel(
            context.threads(),
            criteria,
            inputs.corpus(),
            ofCorpus.rows(),
            inputs.dimension(),
            depth,
            memory.get(0));
    this.queries =
        new SlicedPanel(
            context.threads(),
            criteria,
            inputs.queries(),
            ofQueries.rows(),
            inputs.dimension(),
            depth,
            memory.get(1));
    this.productMemory = memory.get(2);
    this.scorer = new SlicedScorer(context.threads(), criteria, queries, corpus, ofCorpus.rows());
  }

  public static List<Long> bufferSizes(ElementType type, PanelSize queries, PanelSize corpus) {
    return List.of(
        (long) corpus.entries() * type.bytes(),
        (long) queries.entries() * type.bytes(),
        SlicedProduct.bytes(queries.rows(), corpus.rows()));
  }

  /** The columns of a slice that holds whole vectors. */
  public static long wholeSliceColumns(long dimension) {
    return dimension + VectorSums.LANES - 1;
  }

  @Override
  public Range loadQueries(Range wanted) throws IOException {
    return queries.load(wanted);
  }

  @Override
  public Range loadCorpus(Range wanted) throws IOException {
    return corpus.load(wanted);
  }

  @Override
  public Scorer scorer(boolean mirrored) {
    return mirrored ? (row, query) -> scorer.score(query, row) : scorer;
  }

  @Override
  public void compare(PairSink comparison) throws IOException {
    scorer.start(comparison.isDiagonal());
    long pairs = (long) queries.size() * corpus.size();
    if (isWorthFiltering(comparison)) {
      chooseByBounds(comparison);
      count(
          criteria.type() == ElementType.FLOAT32 ? PairCounts.FLOAT32 : PairCounts.FLOAT64, pairs);
    } else {
      chooseAll();
      count(PairCounts.UNFILTERED, pairs / (comparison.isDiagonal() ? 2 : 1));
    }
    scorer.sumChosen(share -> comparison.onProgress().accept((1 + share) / 2));
    keepChosen(comparison.forward(), false);
    if (comparison.mirrored() != null && !comparison.isDiagonal()) {
      keepChosen(comparison.mirrored(), true);
    }
  }

  @Override
  public PairCounts counts() {
    return counts;
  }

  /** Bounds rule out nothing unless there is a cutoff, or K is small enough to give one. */
  private boolean isWorthFiltering(PairSink comparison) {
    int topK = criteria.topK();
    return Math.min(queries.size(), corpus.size()) >= MIN_FILTERED_ROWS
        && (comparison.forward().cutoff(0) > Double.NEGATIVE_INFINITY
            || (topK > 0 && topK < corpus.size()));
  }

  private void chooseAll() {
    for (int query = 0; query < queries.size(); query++) {
      for (int row = 0; row < corpus.size(); row++) {
        scorer.choose(query, row);
      }
    }
  }

  private void chooseByBounds(PairSink comparison) throws IOException {
    SlicedProduct product = new SlicedProduct(context, criteria, queries, corpus, productMemory);
    product.multiply(share -> comparison.onProgress().accept(share / 2));
    for (int query = 0; query < queries.size(); query++) {
      chooseForQuery(query, product, comparison);
    }
    if (comparison.mirrored() != null && !comparison.isDiagonal()) {
      for (int row = 0; row < corpus.size(); row++) {
        chooseForCorpusRow(row, product, comparison, comparison.mirrored());
      }
    }
  }

  private void chooseForQuery(int query, SlicedProduct product, PairSink comparison) {
    int[] rows =
        IntStream.range(0, corpus.size()).filter(row -> comparison.allows(query, row)).toArray();
    double cutoff =
        Math.max(
            comparison.forward().cutoff(query),
            cutoffAmong(rows, row -> product.lowerBound(query, row)));
    for (int row : rows) {
      if (product.upperBound(query, row) >= cutoff) {
        scorer.choose(query, row);
      }
    }
  }

  private void chooseForCorpusRow(
      int row, SlicedProduct product, PairSink comparison, Candidates mirrored) {
    int[] partners =
        IntStream.range(0, queries.size())
            .filter(query -> comparison.allowsMirrored(row, query))
            .toArray();
    double cutoff =
        Math.max(
            mirrored.cutoff(row), cutoffAmong(partners, query -> product.lowerBound(query, row)));
    for (int query : partners) {
      if (product.upperBound(query, row) >= cutoff) {
        scorer.choose(query, row);
      }
    }
  }

  /** A similarity below the score that K of these partners are sure to reach. */
  private double cutoffAmong(int[] partners, IntToDoubleFunction lowerBounds) {
    int topK = criteria.topK();
    if (topK == 0 || topK > partners.length) {
      return Double.NEGATIVE_INFINITY;
    }
    double[] bounds = IntStream.of(partners).mapToDouble(lowerBounds).toArray();
    Arrays.sort(bounds);
    return criteria.similarityBelow(
        criteria.round(criteria.metric().score(bounds[bounds.length - topK])));
  }

  private void keepChosen(Candidates candidates, boolean mirrored) throws IOException {
    int partners = (mirrored ? queries : corpus).size();
    candidates.forEachRow(
        (mirrored ? corpus : queries).size(),
        (collector, own) -> {
          for (int partner = 0; partner < partners; partner++) {
            if (mirrored ? scorer.isChosen(partner, own) : scorer.isChosen(own, partner)) {
              collector.scoreIfAllowed(own, partner);
            }
          }
        });
  }

  private void count(String product, long pairs) {
    counts = counts.plus(PairCounts.of(product, pairs));
  }
}
