package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Int8Kernel;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Filters dense vectors tile by tile. It begins with the 8-bit product if it has one, and turns to
 * float32 for good once the pairs that were scored in vain have cost more than 8 bits save.
 */
public final class DenseFilter implements Filter {
  public static final int MAX_DIMENSION = Float32Product.MAX_DIMENSION;
  public static final int MAX_INT8_DIMENSION = Int8Product.MAX_DIMENSION;

  /** What 8 bits save on each term of a dot product. */
  private static final double SAVED_TERM_SECONDS = 1.2e-11;

  private static final double RESCORED_PAIR_SECONDS = 8e-8;
  private static final double RESCORED_TERM_SECONDS = 8e-10;

  /** The first tiles meet low cutoffs, which say little about the data. */
  private static final double TRIAL_SECONDS = 0.02;

  private final KernelThreads threads;
  private final Metric metric;
  private final int dimension;
  private final VectorReader queryReader;
  private final VectorReader corpusReader;
  private final DensePanel queries;
  private final DensePanel corpus;
  private final ByteBuffer threadMemory;
  private final RoughProduct float32;
  private final LongAdder int8Pairs = new LongAdder();
  private final LongAdder float32Pairs = new LongAdder();
  private final LongAdder pairsBegun = new LongAdder();
  private final List<TileComparer> comparers = new ArrayList<>();
  private volatile RoughProduct rough;
  private @Nullable Centre centre;
  private @Nullable List<Tile> queryTiles;
  private @Nullable List<Tile> corpusTiles;

  /** {@code memory} has buffers of the {@link #bufferSizes}. */
  public DenseFilter(
      TaskContext context,
      Criteria criteria,
      FilterInputs inputs,
      Optional<Int8Kernel> int8,
      List<ByteBuffer> memory) {
    this.threads = context.threads();
    this.metric = criteria.metric();
    this.dimension = inputs.dimension();
    this.queryReader = inputs.queries();
    this.corpusReader = inputs.corpus();
    this.threadMemory = memory.get(0);
    this.corpus =
        new DensePanel(
            metric, criteria.type(), dimension, inputs.corpusPanel().rows(), memory.get(1));
    this.queries =
        new DensePanel(
            metric, criteria.type(), dimension, inputs.queryPanel().rows(), memory.get(2));
    this.float32 = new Float32Product(context.kernel(), dimension, memory.get(3), memory.get(4));
    this.rough =
        int8.isEmpty()
            ? float32
            : new Int8Product(int8.get(), dimension, memory.get(5), memory.get(6));
  }

  public static List<Long> bufferSizes(
      ElementType type, int dimension, PanelSize queries, PanelSize corpus, int threads) {
    List<Long> sizes = new ArrayList<>(List.of((long) threads * TileComparer.bytes(dimension)));
    for (long entryBytes : new long[] {type.bytes(), Float.BYTES, Byte.BYTES}) {
      sizes.add(entryBytes * corpus.rows() * dimension);
      sizes.add(entryBytes * queries.rows() * dimension);
    }
    return sizes;
  }

  @Override
  public Range loadQueries(Range wanted) throws IOException {
    queryTiles = null;
    return queries.load(queryReader, wanted, threads);
  }

  @Override
  public Range loadCorpus(Range wanted) throws IOException {
    corpusTiles = null;
    return corpus.load(corpusReader, wanted, threads);
  }

  @Override
  public Scorer scorer(boolean mirrored) {
    return mirrored ? corpus.scorer(queries) : queries.scorer(corpus);
  }

  @Override
  public void compare(Comparison comparison) throws IOException {
    if (centre == null) {
      centre = Centre.choose(queries, corpus);
      for (int thread = 0; thread < threads.size(); thread++) {
        comparers.add(new TileComparer(thread, metric, dimension, centre, threadMemory));
      }
    }
    // On the diagonal, both panels must be cut alike.
    boolean mirrors = comparison.mirrored() != null;
    boolean forInt8 = mirrors || rough != float32;
    if (queryTiles == null) {
      queryTiles =
          Tile.cut(queries, centre, TileComparer.MAX_QUERIES, row -> false, forInt8, threads);
    }
    if (corpusTiles == null) {
      corpusTiles =
          Tile.cut(
              corpus,
              centre,
              mirrors ? TileComparer.MAX_QUERIES : TileComparer.MAX_CORPUS_ROWS,
              comparison::ignores,
              forInt8,
              threads);
    }
    compare(queryTiles, corpusTiles, comparison);
    comparison.finish(queries, corpus);
  }

  @Override
  public PairCounts counts() {
    return new PairCounts(int8Pairs.sum(), float32Pairs.sum(), 0);
  }

  /** A thread takes a tile of queries past the corpus, or past a share of it if they are few. */
  private void compare(List<Tile> ofQueries, List<Tile> ofCorpus, Comparison comparison)
      throws IOException {
    int shares = ofQueries.size() >= 2 * threads.size() ? 1 : threads.size();
    int items = ofQueries.size() * shares;
    threads.forEachItem(
        items,
        (thread, item) -> {
          int query = item / shares;
          int first = comparison.isDiagonal() ? query : 0;
          pairsBegun.add(
              (long) ofQueries.get(query).size()
                  * corpus.size()
                  / shares
                  / (comparison.isDiagonal() ? 2 : 1));
          for (int other = first + item % shares; other < ofCorpus.size(); other += shares) {
            compare(thread, ofQueries.get(query), query, ofCorpus.get(other), other, comparison);
            if (thread == 0) {
              comparison.onProgress().accept((item + (double) other / ofCorpus.size()) / items);
            }
          }
        });
  }

  private void compare(
      int thread,
      Tile ofQueries,
      int queryIndex,
      Tile ofCorpus,
      int corpusIndex,
      Comparison comparison)
      throws IOException {
    Candidates forward = comparison.forward();
    Candidates mirrored =
        comparison.isDiagonal() && queryIndex == corpusIndex ? null : comparison.mirrored();
    RoughProduct product = rough;
    if (comparers
        .get(thread)
        .compare(
            product,
            ofQueries,
            ofCorpus,
            new TileComparer.Target(forward, forward.lock(queryIndex)),
            mirrored == null
                ? null
                : new TileComparer.Target(mirrored, mirrored.lock(corpusIndex)))) {
      (product == float32 ? float32Pairs : int8Pairs)
          .add((long) ofQueries.size() * ofCorpus.size());
    }
    double lost =
        (double) forward.rejected()
            * (comparison.mirrored() == null ? 1 : 2)
            * (RESCORED_PAIR_SECONDS + dimension * RESCORED_TERM_SECONDS);
    if (lost > TRIAL_SECONDS + pairsBegun.doubleValue() * dimension * SAVED_TERM_SECONDS) {
      rough = float32;
    }
  }
}
