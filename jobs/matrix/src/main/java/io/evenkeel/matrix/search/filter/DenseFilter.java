package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Int8Kernel;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.RowSums;
import io.evenkeel.matrix.kernel.SearchKernels;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Filters dense vectors, with the product that its {@link FilterKind} names. It turns to tiles in
 * float32 for good once the pairs that were scored in vain have cost more than that product saves.
 */
public final class DenseFilter implements Filter {
  public static final int MAX_DIMENSION = Float32Product.MAX_DIMENSION;
  public static final int FEW_QUERIES = DirectComparer.MAX_QUERIES;

  /** What 8 bits save on each pair, whose entry of the product is never stored. */
  private static final double SAVED_PAIR_SECONDS = 4e-10;

  /** And on each term of its dot product. */
  private static final double SAVED_TERM_SECONDS = 1.6e-11;

  /** What the direct product saves on each entry of the corpus. */
  private static final double SAVED_ENTRY_SECONDS = 2e-9;

  /** With the candidates that were dropped unscored, of which there are several to each. */
  private static final double RESCORED_PAIR_SECONDS = 1.5e-7;

  private static final double RESCORED_TERM_SECONDS = 4e-10;

  /** The first tiles meet low cutoffs, which say little about the data. */
  private static final double TRIAL_SECONDS = 0.02;

  /**
   * Each time that the corpus rows have become so much shorter, the cutoffs are raised, since they
   * may then rule out all the tiles that are left.
   */
  private static final double LENGTH_FALL = 1.5;

  private static final int FIRST_TILE_ROWS = 32;

  /**
   * Where the corpus rows collect candidates too, each tile of them meets so many tiles of queries
   * in a row, while its candidates are in the cache.
   */
  private static final int MIRRORED_GROUP_TILES = 8;

  private final Kernel kernel;
  private final KernelThreads threads;
  private final Metric metric;
  private final int dimension;

  private final DensePanel queries;
  private final DensePanel corpus;
  private final ByteBuffer threadMemory;
  private final RoughProduct float32;
  private final @Nullable Int8Product int8;
  private final LongAdder int8Pairs = new LongAdder();
  private final LongAdder float32Pairs = new LongAdder();

  /** Those of the tiles of queries that have been begun, unless they needed no product. */
  private final LongAdder pairsBegun = new LongAdder();

  private final List<TileComparer> comparers = new ArrayList<>();
  private FilterInputs inputs;
  private volatile RoughProduct rough;
  private boolean direct;
  private long directPairs;
  private long directRows;
  private @Nullable Range corpusRows;
  private @Nullable Centre centre;
  private @Nullable List<Tile> queryTiles;
  private @Nullable List<Tile> corpusTiles;

  /** {@code memory} has buffers of the {@link #bufferSizes}. */
  public DenseFilter(
      TaskContext context,
      Criteria criteria,
      FilterInputs inputs,
      FilterKind kind,
      List<ByteBuffer> memory) {
    this.kernel = context.kernel();
    this.threads = context.threads();
    this.metric = criteria.metric();
    this.dimension = inputs.dimension();
    this.inputs = inputs;
    this.threadMemory = memory.get(0);
    SearchKernels natives = context.searchKernels();
    RowSums rowSums =
        criteria.type() == ElementType.FLOAT32 ? natives.rowSums().orElse(null) : null;
    this.corpus =
        new DensePanel(
            metric,
            criteria.type(),
            dimension,
            inputs.corpusPanel().rows(),
            memory.get(1),
            rowSums);
    this.queries =
        new DensePanel(
            metric, criteria.type(), dimension, inputs.queryPanel().rows(), memory.get(2), rowSums);
    this.float32 = new Float32Product(kernel, dimension, memory.get(3), memory.get(4));
    this.direct = kind == FilterKind.DIRECT;
    this.int8 =
        natives
            .int8()
            .filter(any -> kind == FilterKind.INT8)
            .map(bytes -> new Int8Product(bytes, dimension, memory.get(5), memory.get(6)))
            .orElse(null);
    this.rough = int8 == null ? float32 : int8;
  }

  public static List<Long> bufferSizes(
      ElementType type, int dimension, PanelSize queries, PanelSize corpus, int threads) {
    List<Long> sizes = new ArrayList<>();
    sizes.add(
        Math.max(
            (long) threads * ScanBuffers.bytes(dimension),
            DirectComparer.bytes(dimension, threads)));
    for (long rowBytes :
        new long[] {
          (long) dimension * type.bytes(),
          (long) dimension * Float.BYTES,
          Int8Product.rowBytes(dimension)
        }) {
      sizes.add(rowBytes * corpus.rows());
      sizes.add(rowBytes * queries.rows());
    }
    return sizes;
  }

  /** What 8 bits should save for each query, which scores about K more pairs in vain. */
  public static double secondsSavedByInt8(int dimension, long corpusRows, int topK) {
    return dimension > Int8Kernel.MAX_DIMENSION
        ? 0
        : (double) corpusRows * savedSeconds(dimension) - topK * rescoreSeconds(dimension);
  }

  /**
   * Begins another attempt at the same search, in the same memory. A corpus that fits in one panel
   * is not read or encoded again.
   */
  public DenseFilter resume(FilterInputs next) {
    inputs = next;
    int8Pairs.reset();
    float32Pairs.reset();
    pairsBegun.reset();
    directPairs = 0;
    directRows = 0;
    return this;
  }

  @Override
  public Range loadQueries(Range wanted) throws IOException {
    queryTiles = null;
    return queries.load(inputs.queries(), wanted, threads);
  }

  @Override
  public Range loadCorpus(Range wanted) throws IOException {
    if (corpusRows == null || !corpusRows.equals(wanted)) {
      corpusTiles = null;
      corpusRows = corpus.load(inputs.corpus(), wanted, threads);
    }
    return corpusRows;
  }

  @Override
  public Scorer scorer(boolean mirrored) {
    return mirrored ? new DenseScorer(corpus, queries) : new DenseScorer(queries, corpus);
  }

  @Override
  public void compare(PairSink comparison) throws IOException {
    double saved = (double) directRows * dimension * SAVED_ENTRY_SECONDS;
    direct =
        direct
            && comparison.mirrored() == null
            && DirectComparer.suits(queries, corpus)
            && !hasLostMoreThan(saved, comparison);
    if (direct) {
      new DirectComparer(kernel, queries, corpus, threadMemory).compare(comparison, threads);
      directPairs += (long) queries.size() * corpus.size();
      directRows += corpus.size();
    } else {
      compareTiles(comparison);
    }
    comparison.finish(queries, corpus);
  }

  @Override
  public PairCounts counts() {
    boolean single = corpus.type() == ElementType.FLOAT32;
    return PairCounts.of(single ? PairCounts.FLOAT32 : PairCounts.FLOAT64, directPairs)
        .plus(PairCounts.of(PairCounts.INT8, int8Pairs.sum()))
        .plus(PairCounts.of(PairCounts.FLOAT32, float32Pairs.sum()));
  }

  private void compareTiles(PairSink comparison) throws IOException {
    if (centre == null) {
      centre = Centre.choose(queries, corpus);
      for (int thread = 0; thread < threads.size(); thread++) {
        comparers.add(new TileComparer(thread, metric, dimension, centre, threadMemory));
      }
    }
    // On the diagonal, both panels must be cut alike.
    boolean mirrors = comparison.mirrored() != null;
    Int8Product forInt8 = mirrors || rough != float32 ? int8 : null;

    if (queryTiles == null) {
      queryTiles =
          Tile.cut(
              queries,
              centre,
              mirrors ? FIRST_TILE_ROWS : TileComparer.MAX_QUERIES,
              TileComparer.MAX_QUERIES,
              row -> false,
              forInt8,
              threads);
    }
    if (corpusTiles == null) {
      corpusTiles =
          Tile.cut(
              corpus,
              centre,
              FIRST_TILE_ROWS,
              mirrors ? TileComparer.MAX_QUERIES : TileComparer.MAX_CORPUS_ROWS,
              comparison::ignores,
              forInt8,
              threads);
    }
    compare(queryTiles, corpusTiles, comparison);
  }

  /**
   * A thread takes a group of tiles of queries past the corpus, or past a share of it if they are
   * few.
   */
  private void compare(List<Tile> ofQueries, List<Tile> ofCorpus, PairSink comparison)
      throws IOException {
    int tilesPerThread = ofQueries.size() / threads.size();
    int groupSize =
        comparison.mirrored() == null
            ? 1
            : Math.max(1, Math.min(MIRRORED_GROUP_TILES, tilesPerThread / 4));
    int shares = tilesPerThread >= 2 ? 1 : threads.size();
    int items = (ofQueries.size() + groupSize - 1) / groupSize * shares;
    threads.forEachItem(
        items,
        (thread, item) -> {
          int from = item / shares * groupSize;
          int to = Math.min(ofQueries.size(), from + groupSize);
          long rows = ofQueries.subList(from, to).stream().mapToLong(Tile::size).sum();
          pairsBegun.add(rows * corpus.size() / shares / (comparison.isDiagonal() ? 2 : 1));
          int first = comparison.isDiagonal() ? from : 0;
          double lastLength = ofCorpus.isEmpty() ? 0 : ofCorpus.get(0).maxLength;
          for (int other = first + item % shares; other < ofCorpus.size(); other += shares) {
            Tile tile = ofCorpus.get(other);
            if (tile.maxLength * LENGTH_FALL < lastLength && comparison.mirrored() == null) {
              comparison.forward().raiseCutoffs(thread, from, ofQueries.get(from).rows);
              lastLength = tile.maxLength;
            }
            int end = comparison.isDiagonal() ? Math.min(to, other + 1) : to;
            for (int query = from; query < end; query++) {
              compare(thread, ofQueries.get(query), query, tile, other, comparison);
            }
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
      PairSink comparison)
      throws IOException {
    Candidates forward = comparison.forward();
    Candidates mirrored =
        comparison.isDiagonal() && queryIndex == corpusIndex ? null : comparison.mirrored();
    RoughProduct product = rough;
    long pairs = (long) ofQueries.size() * ofCorpus.size();
    if (comparers
        .get(thread)
        .compare(
            product,
            ofQueries,
            ofCorpus,
            comparison.mirrored() == null
                ? RoughProduct.Side.QUERIES
                : RoughProduct.Side.MIRRORED_QUERIES,
            new TileComparer.Target(forward, forward.lock(queryIndex)),
            mirrored == null
                ? null
                : new TileComparer.Target(mirrored, mirrored.lock(corpusIndex)))) {
      (product == float32 ? float32Pairs : int8Pairs).add(pairs);
    } else {
      pairsBegun.add(-pairs);
    }
    if (product != float32
        && hasLostMoreThan(pairsBegun.doubleValue() * savedSeconds(dimension), comparison)) {
      rough = float32;
    }
  }

  private boolean hasLostMoreThan(double savedSeconds, PairSink comparison) {
    double lost =
        (double) comparison.forward().rejected()
            * (comparison.mirrored() == null ? 1 : 2)
            * rescoreSeconds(dimension);
    return lost > TRIAL_SECONDS + savedSeconds;
  }

  private static double savedSeconds(int dimension) {
    return SAVED_PAIR_SECONDS + dimension * SAVED_TERM_SECONDS;
  }

  private static double rescoreSeconds(int dimension) {
    return RESCORED_PAIR_SECONDS + dimension * RESCORED_TERM_SECONDS;
  }
}
