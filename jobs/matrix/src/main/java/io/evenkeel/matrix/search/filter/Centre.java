package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.search.match.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A point that is taken from every vector before the rough product, whose error grows with their
 * lengths. With q = m + a and c = m + b, the similarity of q and c is a·b plus a bias for each.
 */
final class Centre {
  private static final int MAX_SAMPLES = 127;
  private static final int MAX_SAMPLED_ENTRIES = 1 << 19;

  /** It is used if it shortens this share of the vectors to this share of their lengths. */
  private static final double WORTHWHILE = 0.9;

  private final double[] point;
  private final double squares;

  private Centre(double[] point) {
    this.point = point;
    this.squares = VectorSums.dot(point, point);
  }

  /** The median of a sample of the corpus, which no outlier moves, or else the origin. */
  static Centre choose(DensePanel queries, DensePanel corpus) {
    List<double[]> sample = sample(corpus);
    double[] median = corpus.newVector();
    double[] column = new double[sample.size()];
    for (int i = 0; i < corpus.dimension() && !sample.isEmpty(); i++) {
      for (int row = 0; row < column.length; row++) {
        column[row] = sample.get(row)[i];
      }
      Arrays.sort(column);
      median[i] = column[column.length / 2];
    }
    Centre centre = new Centre(median);
    return centre.shortens(sample) && centre.shortens(sample(queries))
        ? centre
        : new Centre(corpus.newVector());
  }

  boolean isOrigin() {
    return squares == 0;
  }

  /** Sets {@code into} to weight·vector − centre. */
  void subtractFrom(double[] vector, double weight, double[] into) {
    for (int i = 0; i < into.length; i++) {
      into[i] = vector[i] * weight - point[i];
    }
  }

  /** The bias of a centred vector whose squares have this sum. */
  double bias(Metric metric, double[] centred, double centredSquares) {
    if (metric == Metric.EUCLIDEAN) {
      return -centredSquares / 2;
    }
    return isOrigin() ? 0 : VectorSums.dot(point, centred) + squares / 2;
  }

  /** What rounding in float64 is relative to, for centred vectors of at most these lengths. */
  double magnitude(Metric metric, double length, double otherLength) {
    double own = Math.sqrt(squares);
    return metric == Metric.EUCLIDEAN
        ? (length + otherLength) * (length + otherLength)
        : (length + own) * (otherLength + own);
  }

  private boolean shortens(List<double[]> vectors) {
    int shortened = 0;
    for (double[] vector : vectors) {
      double before = VectorSums.dot(vector, vector);
      double after = before - 2 * VectorSums.dot(vector, point) + squares;
      shortened += after < WORTHWHILE * WORTHWHILE * before ? 1 : 0;
    }
    return squares > 0 && shortened >= WORTHWHILE * vectors.size();
  }

  private static List<double[]> sample(DensePanel panel) {
    int count =
        Math.min(panel.size(), Math.min(MAX_SAMPLES, MAX_SAMPLED_ENTRIES / panel.dimension()));
    DensePanel.Cursor cursor = panel.cursor();
    Centre origin = new Centre(panel.newVector());
    List<double[]> sample = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int row = KernelThreads.cut(panel.size(), i, count);
      if (panel.isRegular(row) && panel.squares(row) > 0) {
        double[] vector = panel.newVector();
        origin.subtractFrom(cursor.get(row), panel.weight(row), vector);
        sample.add(vector);
      }
    }
    return sample;
  }
}
