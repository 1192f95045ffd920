package io.evenkeel.matrix.search.filter;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * For dense vectors that are too long to hold whole. A candidate could not be rescored without
 * reading both vectors again, so this scores every pair at once, a slice of the dimension at a time
 * and in the order of {@link VectorSums}.
 */
public final class SlicedFilter implements Filter {
  /** The sums of two panels are on the heap. */
  public static final int MAX_PANEL_ROWS = 512;

  /** The terms of one lane that are added in one go, whose corpus entries stay in the cache. */
  private static final int PIECE_TERMS = 32;

  private final KernelThreads threads;
  private final Metric metric;
  private final ElementType type;
  private final int dimension;
  private final int depth;
  private final SlicedPanel queries;
  private final SlicedPanel corpus;

  /**
   * Each pair's sum, by the scale of its differences, which is 1 unless a distance needs another.
   */
  private final Map<Double, double[][]> totals = new HashMap<>();

  private long pairs;

  /** {@code memory} has buffers of the {@link #bufferSizes}. */
  public SlicedFilter(
      KernelThreads threads, Criteria criteria, FilterInputs inputs, List<ByteBuffer> memory) {
    PanelSize ofQueries = inputs.queryPanel();
    PanelSize ofCorpus = inputs.corpusPanel();
    this.threads = threads;
    this.metric = criteria.metric();
    this.type = criteria.type();
    this.dimension = inputs.dimension();
    this.depth =
        Math.min(ofQueries.entries() / ofQueries.rows(), ofCorpus.entries() / ofCorpus.rows())
            / VectorSums.LANES
            * VectorSums.LANES;
    this.corpus = new SlicedPanel(inputs.corpus(), ofCorpus.rows(), memory.get(0));
    this.queries = new SlicedPanel(inputs.queries(), ofQueries.rows(), memory.get(1));
  }

  public static List<Long> bufferSizes(ElementType type, PanelSize queries, PanelSize corpus) {
    return List.of((long) corpus.entries() * type.bytes(), (long) queries.entries() * type.bytes());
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
    return mirrored ? (row, query) -> score(query, row) : this::score;
  }

  @Override
  public void compare(PairSink comparison) throws IOException {
    totals.clear();
    double[][] unscaled = sumAll(1, comparison);
    totals.put(1.0, unscaled);
    boolean mayRescale = metric == Metric.EUCLIDEAN && type == ElementType.FLOAT64;
    for (int query = 0; mayRescale && query < queries.size(); query++) {
      for (int row = comparison.isDiagonal() ? query + 1 : 0; row < corpus.size(); row++) {
        double scale = Scorer.scaleOfDifferences(unscaled[query][row]);
        if (scale != 1 && !totals.containsKey(scale)) {
          totals.put(scale, sumAll(scale, comparison));
        }
      }
    }
    scoreAll(comparison.forward(), queries.size(), corpus.size());
    if (comparison.mirrored() != null && !comparison.isDiagonal()) {
      scoreAll(comparison.mirrored(), corpus.size(), queries.size());
    }
    pairs += (long) queries.size() * corpus.size() / (comparison.isDiagonal() ? 2 : 1);
  }

  @Override
  public PairCounts counts() {
    return PairCounts.of(PairCounts.UNFILTERED, pairs);
  }

  private static void scoreAll(Candidates candidates, int rows, int partners) throws IOException {
    candidates.forEachRow(
        rows,
        (collector, row) -> {
          for (int partner = 0; partner < partners; partner++) {
            collector.scoreIfAllowed(row, partner);
          }
        });
  }

  private double score(int query, int row) {
    double[][] unscaled = requireNonNull(totals.get(1.0));
    double sum = unscaled[query][row];
    return switch (metric) {
      case DOT -> sum;
      case COSINE -> Scorer.cosine(sum, queries.squares(query), corpus.squares(row));
      case EUCLIDEAN -> -Scorer.distance(scale -> totals.getOrDefault(scale, unscaled)[query][row]);
    };
  }

  /** One pass over both panels. On the diagonal it computes one triangle, and copies the other. */
  private double[][] sumAll(double scale, PairSink comparison) throws IOException {
    double[][][] lanes = new double[VectorSums.LANES][queries.size()][corpus.size()];
    boolean diagonal = comparison.isDiagonal();
    int shares = (threads.size() + VectorSums.LANES - 1) / VectorSums.LANES;
    for (int left = 0; left < dimension; left += Math.min(depth, dimension - left)) {
      Block ofQueries = queries.read(left);
      Block ofCorpus = corpus.read(left);
      threads.forEachItem(
          VectorSums.LANES * shares,
          (thread, item) -> {
            int lane = item % VectorSums.LANES;
            new LaneWork(lane, item / VectorSums.LANES, shares, lanes[lane], scale, diagonal)
                .add(ofQueries, ofCorpus);
          });
      comparison.onProgress().accept((double) left / dimension);
    }
    double[][] sums = lanes[0];
    for (int i = 0; i < sums.length; i++) {
      for (int j = 0; j < sums[i].length; j++) {
        sums[i][j] =
            diagonal && j < i
                ? sums[j][i]
                : VectorSums.total(sums[i][j], lanes[1][i][j], lanes[2][i][j], lanes[3][i][j]);
      }
    }
    return sums;
  }

  /** One lane's terms in a slice, for every so many queries. */
  private final class LaneWork {
    private final int lane;
    private final int firstQuery;
    private final int queryStep;
    private final double[][] sums;
    private final double scale;
    private final boolean diagonal;
    private final double[] terms = new double[PIECE_TERMS];
    private final double[][] piece = new double[PIECE_TERMS][corpus.size()];

    LaneWork(
        int lane, int firstQuery, int queryStep, double[][] sums, double scale, boolean diagonal) {
      this.lane = lane;
      this.firstQuery = firstQuery;
      this.queryStep = queryStep;
      this.sums = sums;
      this.scale = scale;
      this.diagonal = diagonal;
    }

    void add(Block ofQueries, Block ofCorpus) {
      for (int first = lane; first < ofCorpus.columns(); first += PIECE_TERMS * VectorSums.LANES) {
        for (int row = 0; row < corpus.size(); row++) {
          corpus.gather(ofCorpus, row, first, terms, firstQuery == 0);
          for (int term = 0; term < PIECE_TERMS; term++) {
            piece[term][row] = terms[term];
          }
        }
        for (int query = firstQuery; query < queries.size(); query += queryStep) {
          queries.gather(ofQueries, query, first, terms, true);
          if (metric == Metric.EUCLIDEAN) {
            addDifferences(sums[query], diagonal ? query : 0);
          } else {
            addProducts(sums[query], diagonal ? query : 0);
          }
        }
      }
    }

    private void addProducts(double[] into, int from) {
      for (int term = 0; term < PIECE_TERMS; term += 4) {
        double a0 = terms[term];
        double a1 = terms[term + 1];
        double a2 = terms[term + 2];
        double a3 = terms[term + 3];
        double[] b0 = piece[term];
        double[] b1 = piece[term + 1];
        double[] b2 = piece[term + 2];
        double[] b3 = piece[term + 3];
        for (int j = from; j < into.length; j++) {
          into[j] = into[j] + a0 * b0[j] + a1 * b1[j] + a2 * b2[j] + a3 * b3[j];
        }
      }
    }

    private void addDifferences(double[] into, int from) {
      double factor = scale;
      for (int term = 0; term < PIECE_TERMS; term++) {
        double a = terms[term];
        double[] b = piece[term];
        for (int j = from; j < into.length; j++) {
          into[j] += VectorSums.square((a - b[j]) * factor);
        }
      }
    }
  }

  /** Consecutive rows, of which one slice is in memory. */
  private final class SlicedPanel {
    private final VectorReader reader;
    private final ByteBuffer memory;

    /** For cosines, powers of two that keep the squares in range. */
    private final double[] scales;

    private final double[][] squares;
    private long firstRow;
    private int size;

    SlicedPanel(VectorReader reader, int maxRows, ByteBuffer memory) {
      this.reader = reader;
      this.memory = memory;
      this.scales = new double[maxRows];
      this.squares = new double[VectorSums.LANES][maxRows];
    }

    int size() {
      return size;
    }

    Range load(Range wanted) throws IOException {
      firstRow = wanted.from();
      size = (int) Math.min(wanted.length(), scales.length);
      Arrays.fill(scales, 1);
      if (metric == Metric.COSINE && type == ElementType.FLOAT64) {
        double[] largest = new double[size()];
        for (int left = 0; left < dimension; left += Math.min(depth, dimension - left)) {
          raise(largest, read(left));
        }
        for (int row = 0; row < size(); row++) {
          scales[row] = Math.scalb(1.0, -Math.getExponent(largest[row]));
        }
      }
      return new Range(firstRow, firstRow + size);
    }

    /** The first slice begins a pass, and so the sums of squares. */
    Block read(int left) throws IOException {
      for (int lane = 0; left == 0 && lane < VectorSums.LANES; lane++) {
        Arrays.fill(squares[lane], 0);
      }
      Block slice =
          Block.packed(memory, type, size(), Math.min(depth, dimension - left), reader.rowMajor());
      reader.read(firstRow, left, slice);
      return slice;
    }

    /** Takes a row's next entries in one lane, or zeros past the end, and may add their squares. */
    void gather(Block slice, int row, int first, double[] into, boolean addsSquares) {
      double[] ofLane = squares[first % VectorSums.LANES];
      double sum = ofLane[row];
      for (int term = 0; term < into.length; term++) {
        int column = first + term * VectorSums.LANES;
        into[term] = column < slice.columns() ? slice.get(row, column) * scales[row] : 0;
        sum += into[term] * into[term];
      }
      if (addsSquares) {
        ofLane[row] = sum;
      }
    }

    double squares(int row) {
      return VectorSums.total(squares[0][row], squares[1][row], squares[2][row], squares[3][row]);
    }

    private static void raise(double[] largest, Block slice) {
      for (int line = 0; line < slice.lines(); line++) {
        for (int i = 0; i < slice.lineLength(); i++) {
          int row = slice.rowMajor() ? line : i;
          double entry = slice.get(row, slice.rowMajor() ? i : line);
          largest[row] = Math.max(largest[row], Math.abs(entry));
        }
      }
    }
  }
}
