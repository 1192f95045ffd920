package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Criteria;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Filters sparse vectors through an inverted index of the corpus, so that the work goes with the
 * columns that pairs share. Pairs that share none are looked at only for a query that could use
 * them. While there are few queries, it indexes those instead, and only reads the corpus. A dense
 * table needs no index, since each entry of a sparse row can pick its partner from a full one.
 *
 * <p>The index adds a pair's products in the order of their columns, as the scorer does. So its
 * sums give dot products and cosines to the last bit, and only distances need rescoring.
 */
public final class SparseFilter implements Filter {
  private static final int ROWS_PER_ITEM = 16;

  /** Indexing a panel costs as much as looking up its entries so many times. */
  private static final int SCANS_PER_INDEX = 3;

  private final KernelThreads threads;
  private final Criteria criteria;

  private final SparsePanel queries;
  private final SparsePanel corpus;
  private final InvertedIndex index;
  private final List<InvertedIndex.Dots> sums;
  private SparseBounds ofCorpus;
  private boolean indexed;
  private int corpusScans;
  private long pairs;

  /** {@code memory} has buffers of the {@link #bufferSizes}. */
  public SparseFilter(
      KernelThreads threads, Criteria criteria, FilterInputs inputs, List<ByteBuffer> memory) {
    this.threads = threads;
    this.criteria = criteria;

    this.corpus =
        SparsePanel.create(
            criteria,
            inputs.corpus(),
            inputs.dimension(),
            inputs.corpusPanel(),
            memory.get(0),
            memory.get(1));
    this.queries =
        SparsePanel.create(
            criteria,
            inputs.queries(),
            inputs.dimension(),
            inputs.queryPanel(),
            memory.get(2),
            memory.get(3));
    this.ofCorpus = new SparseBounds(corpus);
    this.index = new InvertedIndex(inputs.dimension(), memory.get(4), memory.get(5));
    this.sums =
        Stream.generate(
                () ->
                    new InvertedIndex.Dots(
                        Math.max(inputs.corpusPanel().rows(), inputs.queryPanel().rows())))
            .limit(threads.size())
            .toList();
  }

  public static List<Long> bufferSizes(PanelSize queries, PanelSize corpus) {
    long ofCorpus = corpus.entries();
    long ofQueries = queries.entries();
    return List.of(
        ofCorpus * Integer.BYTES,
        ofCorpus * Double.BYTES,
        ofQueries * Integer.BYTES,
        ofQueries * Double.BYTES,
        (Math.max(1, ofCorpus) + 2) * Integer.BYTES,
        ofCorpus * InvertedIndex.POSTING_BYTES);
  }

  @Override
  public Range loadQueries(Range wanted) throws IOException {
    return queries.load(wanted);
  }

  @Override
  public Range loadCorpus(Range wanted) throws IOException {
    indexed = false;
    corpusScans = 0;
    Range loaded = corpus.load(wanted);
    ofCorpus = new SparseBounds(corpus);
    return loaded;
  }

  @Override
  public Scorer scorer(boolean mirrored) {
    return mirrored ? corpus.scorer(queries) : queries.scorer(corpus);
  }

  @Override
  public void compare(PairSink comparison) throws IOException {
    SparsePairs found = new SparsePairs(criteria, comparison, new SparseBounds(queries), ofCorpus);
    Scan byQueries = new Scan(queries, row -> false, comparison, found::offer);
    Scan byCorpus =
        new Scan(
            corpus,
            comparison::ignores,
            comparison,
            (thread, row, query, dot) -> found.offer(thread, query, row, dot));
    if (corpus instanceof FullPanel full) {
      byQueries.against(full, byCorpus::takes);
    } else if (queries instanceof FullPanel full) {
      byCorpus.against(full, byQueries::takes);
    } else if (shouldIndexQueries(comparison)) {
      corpusScans++;
      index.build(queries, byQueries.rows());
      byCorpus.againstIndex();
    } else {
      if (!indexed) {
        index.build(corpus, byCorpus.rows());
        indexed = true;
      }
      byQueries.againstIndex();
    }
    comparison.finish(queries, corpus);
    found.scoreDisjoint();
    pairs += (long) queries.size() * corpus.size() / (comparison.isDiagonal() ? 2 : 1);
  }

  @Override
  public PairCounts counts() {
    return PairCounts.of(PairCounts.SPARSE, pairs);
  }

  private boolean shouldIndexQueries(PairSink comparison) {
    return !indexed
        && comparison.mirrored() == null
        && corpusScans < SCANS_PER_INDEX
        && queries.entries() < corpus.entries() / SCANS_PER_INDEX;
  }

  /** Takes the product of a scanned row and a row of the other panel. */
  private interface DotSink {
    void accept(int thread, int row, int partner, double dot) throws IOException;
  }

  /** Goes through one panel's rows, and finds their products with the rows that they overlap. */
  private final class Scan {
    private final SparsePanel panel;
    private final IntPredicate ignored;
    private final PairSink comparison;
    private final DotSink sink;

    Scan(SparsePanel panel, IntPredicate ignored, PairSink comparison, DotSink sink) {
      this.panel = panel;
      this.ignored = ignored;
      this.comparison = comparison;
      this.sink = sink;
    }

    boolean takes(int row) {
      return panel.isRegular(row) && panel.entries(row) > 0 && !ignored.test(row);
    }

    int[] rows() {
      return IntStream.range(0, panel.size()).filter(this::takes).toArray();
    }

    void againstIndex() throws IOException {
      forEachItem(
          items(),
          (thread, item) -> {
            for (int row = item * ROWS_PER_ITEM; row < endOfItem(item); row++) {
              if (takes(row)) {
                lookUp(thread, row);
              }
            }
          });
    }

    /** A group of the full rows stays in the cache while all of this panel's pass it. */
    void against(FullPanel full, IntPredicate wanted) throws IOException {
      forEachItem(
          full.groups() * items(),
          (thread, pairing) -> {
            FullPanel.Group group = full.group(pairing / items());
            int item = pairing % items();
            for (int row = item * ROWS_PER_ITEM; row < endOfItem(item); row++) {
              if (takes(row)) {
                multiply(thread, row, group, wanted);
              }
            }
          });
    }

    private void multiply(int thread, int row, FullPanel.Group group, IntPredicate wanted)
        throws IOException {
      double[] dots = group.dots(panel, row);
      for (int i = 0; i < group.count; i++) {
        int partner = group.first + i;
        if (partner >= firstPartner(row) && wanted.test(partner)) {
          sink.accept(thread, row, partner, dots[i]);
        }
      }
    }

    private void lookUp(int thread, int row) throws IOException {
      InvertedIndex.Dots dots = sums.get(thread);
      index.addProducts(panel, row, firstPartner(row), dots);
      while (!dots.isEmpty()) {
        int partner = dots.peekRow();
        sink.accept(thread, row, partner, dots.take());
      }
    }

    /** Where both panels hold the same rows, one product serves a pair in both orders. */
    private int firstPartner(int row) {
      return comparison.isDiagonal() ? row : 0;
    }

    private int items() {
      return (panel.size() + ROWS_PER_ITEM - 1) / ROWS_PER_ITEM;
    }

    private int endOfItem(int item) {
      return Math.min(panel.size(), (item + 1) * ROWS_PER_ITEM);
    }

    private void forEachItem(int items, KernelThreads.ItemWork work) throws IOException {
      threads.forEachItem(
          items,
          (thread, item) -> {
            work.run(thread, item);
            if (thread == 0) {
              comparison.onProgress().accept((double) item / items);
            }
          });
    }
  }
}
