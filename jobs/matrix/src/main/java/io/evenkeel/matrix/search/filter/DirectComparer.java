package io.evenkeel.matrix.search.filter;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/**
 * Compares a few queries with a panel of the corpus, for which cutting it into tiles would cost
 * more than the product. It multiplies the vectors as they are, in their own type.
 *
 * <p>In any order of summation, a dot product of d terms with unit roundoff u errs by less than
 * 2du‖a‖‖b‖, and by what underflows.
 */
final class DirectComparer {
  static final int MAX_QUERIES = 256;

  private static final int ROWS_PER_ITEM = 256;

  /** Below it, no sum overflows in float32. */
  private static final double MAX_FLOAT32_SQUARES = 0x1p120;

  private final Kernel kernel;
  private final DensePanel queries;
  private final DensePanel corpus;
  private final ByteBuffer memory;
  private final boolean euclidean;
  private final double kernelShare;
  private final double scorerShare;
  private final double underflow;
  private final int[] regularQueries;
  private final double[] lengths;
  private final double[] weights;
  private final double[] biases;

  /** A query's share in the check vector, which is the sum of them all at length 1. */
  private final double[] checkWeights;

  private final double checkUnderflow;

  /** For the queries that are loaded now. {@code memory} has the {@link #bytes}. */
  DirectComparer(Kernel kernel, DensePanel queries, DensePanel corpus, ByteBuffer memory) {
    boolean single = corpus.type() == ElementType.FLOAT32;
    int terms = corpus.dimension() + 16;
    this.kernel = kernel;
    this.queries = queries;
    this.corpus = corpus;
    this.memory = memory;
    this.euclidean = corpus.metric == Metric.EUCLIDEAN;
    this.kernelShare = terms * (single ? 0x1p-23 : 0x1p-52);
    this.scorerShare = Panel.roundingShare(corpus.dimension());
    this.underflow = 2 * terms * (single ? Float.MIN_NORMAL : Double.MIN_NORMAL);
    this.regularQueries = IntStream.range(0, queries.size()).filter(queries::isRegular).toArray();
    this.lengths = new double[queries.size()];
    this.weights = new double[queries.size()];
    this.biases = new double[queries.size()];
    this.checkWeights = new double[queries.size()];
    double checkWeightSum = 1;
    for (int query : regularQueries) {
      lengths[query] = Math.sqrt(queries.squares(query));
      weights[query] = queries.weight(query);
      biases[query] = euclidean ? -queries.squares(query) / 2 : 0;
      checkWeights[query] = lengths[query] == 0 ? 0 : 1 / lengths[query];
      checkWeightSum += checkWeights[query];
    }
    this.checkUnderflow = underflow * checkWeightSum;
  }

  /** The check vector, and then a product and its check for each thread. */
  static long bytes(int dimension, int threads) {
    return (dimension + (long) threads * ROWS_PER_ITEM * (MAX_QUERIES + 1)) * Double.BYTES;
  }

  static boolean suits(DensePanel queries, DensePanel corpus) {
    return queries.size() <= MAX_QUERIES
        && (corpus.type() == ElementType.FLOAT64
            || Math.max(queries.maxSquares(), corpus.maxSquares()) < MAX_FLOAT32_SQUARES);
  }

  void compare(PairSink comparison, KernelThreads threads) throws IOException {
    Block checkVector = checkVector();
    int items = (corpus.size() + ROWS_PER_ITEM - 1) / ROWS_PER_ITEM;
    threads.forEachItem(
        items,
        (thread, item) -> {
          int top = item * ROWS_PER_ITEM;
          Block rows = corpus.block().rows(top, Math.min(corpus.size(), top + ROWS_PER_ITEM));
          int start = (int) bytes(corpus.dimension(), thread);
          Block checks = block(start, rows.rows(), 1);
          Block product = block(start + ROWS_PER_ITEM * Double.BYTES, rows.rows(), queries.size());
          kernel.multiply(rows, queries.block().transposed(), product);
          kernel.multiply(rows, checkVector, checks);
          for (int i = 0; i < rows.rows(); i++) {
            if (corpus.isRegular(top + i) && !comparison.ignores(top + i)) {
              offerRow(product, i, checks.get(i, 0), top + i, comparison.forward(), thread);
            }
          }
        });
    comparison.onProgress().accept(1);
  }

  private void offerRow(
      Block product, int index, double check, int row, Candidates candidates, int thread)
      throws IOException {
    double length = Math.sqrt(corpus.squares(row));
    double weight = corpus.weight(row);
    double bias = euclidean ? -corpus.squares(row) / 2 : 0;
    double sum = 0;
    for (int query : regularQueries) {
      double dot = product.get(index, query);
      double scale = weight * weights[query];
      double bothLengths = length * lengths[query];
      double magnitude = euclidean ? VectorSums.square(length + lengths[query]) : bothLengths;
      double error = (kernelShare * bothLengths + scorerShare * magnitude + underflow) * scale;
      candidates.offerShared(thread, query, row, dot * scale + bias + biases[query], error);
      sum += dot * checkWeights[query];
    }
    int count = regularQueries.length;
    double tolerance = (3 * kernelShare + count * 0x1p-50) * count * length + checkUnderflow;
    if (!(Math.abs(sum - check) <= tolerance)) {
      throw RoughProduct.failedCheck(kernel.info().name());
    }
  }

  private Block checkVector() {
    double[] sum = queries.newVector();
    DensePanel.Cursor cursor = queries.cursor();
    for (int query : regularQueries) {
      double[] vector = cursor.get(query);
      for (int i = 0; i < sum.length; i++) {
        sum[i] += vector[i] * checkWeights[query];
      }
    }
    Block column = block(0, queries.dimension(), 1);
    for (int i = 0; i < column.rows(); i++) {
      column.set(i, 0, sum[i]);
    }
    return column;
  }

  private Block block(int start, int rows, int columns) {
    ElementType type = corpus.type();
    ByteBuffer data =
        memory.slice(start, rows * columns * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    return Block.packed(data, type, rows, columns, true);
  }
}
