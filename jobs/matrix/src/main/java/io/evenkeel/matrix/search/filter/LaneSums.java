package io.evenkeel.matrix.search.filter;

/**
 * The sums of {@link VectorSums}, added up a piece of the vectors at a time. An array holds the
 * lanes of many sums, one sum after another.
 */
final class LaneSums {
  private LaneSums() {}

  static double total(double[] lanes, int sum) {
    int at = sum * VectorSums.LANES;
    return VectorSums.total(lanes[at], lanes[at + 1], lanes[at + 2], lanes[at + 3]);
  }

  static void addProducts(double[] a, double[] b, double[] lanes, int sum) {
    int at = sum * VectorSums.LANES;
    double sum0 = lanes[at];
    double sum1 = lanes[at + 1];
    double sum2 = lanes[at + 2];
    double sum3 = lanes[at + 3];
    for (int i = 0; i < a.length - 3; i += VectorSums.LANES) {
      sum0 += a[i] * b[i];
      sum1 += a[i + 1] * b[i + 1];
      sum2 += a[i + 2] * b[i + 2];
      sum3 += a[i + 3] * b[i + 3];
    }
    store(lanes, at, sum0, sum1, sum2, sum3);
  }

  static void addSquaredDifferences(double[] a, double[] b, double scale, double[] lanes, int sum) {
    int at = sum * VectorSums.LANES;
    double sum0 = lanes[at];
    double sum1 = lanes[at + 1];
    double sum2 = lanes[at + 2];
    double sum3 = lanes[at + 3];
    for (int i = 0; i < a.length - 3; i += VectorSums.LANES) {
      sum0 += VectorSums.square((a[i] - b[i]) * scale);
      sum1 += VectorSums.square((a[i + 1] - b[i + 1]) * scale);
      sum2 += VectorSums.square((a[i + 2] - b[i + 2]) * scale);
      sum3 += VectorSums.square((a[i + 3] - b[i + 3]) * scale);
    }
    store(lanes, at, sum0, sum1, sum2, sum3);
  }

  private static void store(
      double[] lanes, int at, double sum0, double sum1, double sum2, double sum3) {
    lanes[at] = sum0;
    lanes[at + 1] = sum1;
    lanes[at + 2] = sum2;
    lanes[at + 3] = sum3;
  }
}
