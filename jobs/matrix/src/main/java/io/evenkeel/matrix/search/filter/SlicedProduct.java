package io.evenkeel.matrix.search.filter;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/**
 * The rough product of two sliced panels, which bounds each pair's {@link Metric#similarity}. The
 * kernel multiplies short runs of columns, and their products are added in float64. So its error is
 * that of {@link DirectComparer} for one run, however long the vectors are.
 */
final class SlicedProduct {
  private static final int RUN_COLUMNS = 1024;

  /** A thread takes a band of the queries, and fewer would not repay its packing the corpus. */
  private static final int MIN_BAND_ROWS = 16;

  /** More than any sum of squares loses to underflow. */
  private static final double LOST_SQUARES = 0x1p-400;

  private final Kernel kernel;
  private final KernelThreads threads;
  private final Metric metric;
  private final ElementType type;
  private final SlicedPanel queries;
  private final SlicedPanel corpus;
  private final ByteBuffer memory;
  private final double roundoff;
  private final double underflow;
  private final double[][] dots;

  /** For each query, its product with the sum of the corpus rows. */
  private final double[] checks;

  /** For the rows that are loaded now. {@code memory} has the {@link #bytes}. */
  SlicedProduct(
      TaskContext context,
      Criteria criteria,
      SlicedPanel queries,
      SlicedPanel corpus,
      ByteBuffer memory) {
    boolean single = criteria.type() == ElementType.FLOAT32;
    this.kernel = context.kernel();
    this.threads = context.threads();
    this.metric = criteria.metric();
    this.type = criteria.type();
    this.queries = queries;
    this.corpus = corpus;
    this.memory = memory;
    this.roundoff = single ? 0x1p-24 : 0x1p-53;
    this.underflow = 2.0 * corpus.dimension() * (single ? Float.MIN_NORMAL : Double.MIN_NORMAL);
    this.dots = new double[queries.size()][corpus.size()];
    this.checks = new double[queries.size()];
  }

  static long bytes(int queries, int corpusRows) {
    return bytesBefore(maxBands(queries), queries, corpusRows);
  }

  /** One pass over both panels, after which the bounds are known. */
  void multiply(DoubleConsumer onProgress) throws IOException {
    int bands = Math.min(threads.size(), maxBands(queries.size()));
    for (int slice = 0; slice < corpus.slices(); slice++) {
      Block ofQueries = queries.slice(slice);
      Block ofCorpus = corpus.slice(slice);
      threads.forEachThread(bands, band -> multiplyBand(band, bands, ofQueries, ofCorpus));
      onProgress.accept((slice + 1.0) / corpus.slices());
    }
    check();
  }

  double lowerBound(int query, int row) {
    return bound(query, row, -1);
  }

  double upperBound(int query, int row) {
    return bound(query, row, 1);
  }

  private void multiplyBand(int band, int bands, Block ofQueries, Block ofCorpus) {
    int top = KernelThreads.cut(queries.size(), band, bands);
    Block rows = ofQueries.rows(top, KernelThreads.cut(queries.size(), band + 1, bands));
    ByteBuffer room = memory.duplicate().position((int) bytesBefore(band, top, corpus.size()));
    Block product = take(room, rows.rows(), corpus.size());
    Block check = take(room, rows.rows(), 1);
    Block ones = take(room, corpus.size(), 1);
    Block corpusSums = take(room, RUN_COLUMNS, 1);
    for (int row = 0; row < corpus.size(); row++) {
      ones.set(row, 0, 1);
    }
    for (int left = 0; left < rows.columns(); left += RUN_COLUMNS) {
      int right = Math.min(rows.columns(), left + RUN_COLUMNS);
      Block a = rows.columns(left, right);
      Block b = ofCorpus.columns(left, right).transposed();
      Block sums = corpusSums.rows(0, right - left);
      kernel.multiply(a, b, product);
      kernel.multiply(b, ones, sums);
      kernel.multiply(a, sums, check);
      for (int i = 0; i < rows.rows(); i++) {
        addRow(product, i, dots[top + i]);
        checks[top + i] += check.get(i, 0);
      }
    }
  }

  private static void addRow(Block product, int row, double[] sums) {
    for (int column = 0; column < sums.length; column++) {
      sums[column] += product.get(row, column);
    }
  }

  /** A sum that is not finite proves nothing: it comes from such an entry, or from overflow. */
  private void check() throws IOException {
    double lengths =
        IntStream.range(0, corpus.size()).mapToDouble(row -> length(corpus, row)).sum();
    double share =
        kernelShare(2 * RUN_COLUMNS + corpus.size())
            + Panel.roundingShare((long) corpus.dimension() + corpus.size());
    for (int query = 0; query < queries.size(); query++) {
      double difference = -checks[query];
      for (double dot : dots[query]) {
        difference += dot;
      }
      double length = length(queries, query);
      double tolerance =
          share * length * lengths + (corpus.size() + 1) * (1 + length + lengths) * underflow;
      if (Double.isFinite(difference) && Math.abs(difference) > tolerance) {
        throw RoughProduct.failedCheck(kernel.info().name());
      }
    }
  }

  private double bound(int query, int row, int sign) {
    double own = length(queries, query);
    double other = length(corpus, row);
    boolean euclidean = metric == Metric.EUCLIDEAN;
    double scale = weight(queries, query) * weight(corpus, row);
    double bias = euclidean ? -queries.squares(query) / 2 - corpus.squares(row) / 2 : 0;
    double magnitude = euclidean ? VectorSums.square(own + other) : own * other;
    double error =
        kernelShare(RUN_COLUMNS) * (own * other)
            + Panel.roundingShare(corpus.dimension()) * magnitude
            + underflow;
    double bound = (dots[query][row] + sign * error) * scale + bias;
    return Double.isFinite(bound) ? bound : sign * Double.POSITIVE_INFINITY;
  }

  /** The kernel's error in a sum of so many terms, as a share of the product of the lengths. */
  private double kernelShare(int terms) {
    return 2 * (terms + 16) * roundoff;
  }

  private double weight(SlicedPanel panel, int row) {
    double squares = panel.squares(row);
    return metric == Metric.COSINE && squares != 0 ? 1 / Math.sqrt(squares) : 1;
  }

  private static double length(SlicedPanel panel, int row) {
    return Math.sqrt(panel.squares(row) + LOST_SQUARES);
  }

  private Block take(ByteBuffer room, int rows, int columns) {
    int bytes = rows * columns * type.bytes();
    ByteBuffer data = room.slice(room.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
    room.position(room.position() + bytes);
    return Block.packed(data, type, rows, columns, true);
  }

  private static int maxBands(int queries) {
    return Math.max(1, queries / MIN_BAND_ROWS);
  }

  /** What the first bands take, which have so many queries between them. */
  private static long bytesBefore(int bands, int queries, int corpusRows) {
    return (queries * (corpusRows + 1L) + (long) bands * (corpusRows + RUN_COLUMNS)) * Double.BYTES;
  }
}
