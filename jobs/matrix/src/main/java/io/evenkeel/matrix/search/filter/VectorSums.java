package io.evenkeel.matrix.search.filter;

/**
 * Sums over dense vectors, in float64 and in the one order that defines a score: term i goes to
 * lane i mod 4, so that no addition waits for the last, and the lanes are then added in pairs.
 * Arrays have zeros after the vector to fill the lanes.
 */
final class VectorSums {
  static final int LANES = 4;

  private VectorSums() {}

  static int paddedLength(int dimension) {
    return (dimension + LANES - 1) / LANES * LANES;
  }

  static double total(double sum0, double sum1, double sum2, double sum3) {
    return (sum0 + sum1) + (sum2 + sum3);
  }

  static double dot(double[] a, double[] b) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int i = 0; i < a.length - 3; i += LANES) {
      sum0 += a[i] * b[i];
      sum1 += a[i + 1] * b[i + 1];
      sum2 += a[i + 2] * b[i + 2];
      sum3 += a[i + 3] * b[i + 3];
    }
    return total(sum0, sum1, sum2, sum3);
  }

  static double dot(double[] a, float[] b) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int i = 0; i < a.length - 3; i += LANES) {
      sum0 += a[i] * b[i];
      sum1 += a[i + 1] * b[i + 1];
      sum2 += a[i + 2] * b[i + 2];
      sum3 += a[i + 3] * b[i + 3];
    }
    return total(sum0, sum1, sum2, sum3);
  }

  static double squares(float[] a) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int i = 0; i < a.length - 3; i += LANES) {
      sum0 += square(a[i]);
      sum1 += square(a[i + 1]);
      sum2 += square(a[i + 2]);
      sum3 += square(a[i + 3]);
    }
    return total(sum0, sum1, sum2, sum3);
  }

  static double squaredDifferences(double[] a, double[] b, double scale) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int i = 0; i < a.length - 3; i += LANES) {
      sum0 += square((a[i] - b[i]) * scale);
      sum1 += square((a[i + 1] - b[i + 1]) * scale);
      sum2 += square((a[i + 2] - b[i + 2]) * scale);
      sum3 += square((a[i + 3] - b[i + 3]) * scale);
    }
    return total(sum0, sum1, sum2, sum3);
  }

  /** It needs no scale, since no square of a float32 overflows or vanishes in float64. */
  static double squaredDifferences(double[] a, float[] b) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int i = 0; i < a.length - 3; i += LANES) {
      sum0 += square(a[i] - b[i]);
      sum1 += square(a[i + 1] - b[i + 1]);
      sum2 += square(a[i + 2] - b[i + 2]);
      sum3 += square(a[i + 3] - b[i + 3]);
    }
    return total(sum0, sum1, sum2, sum3);
  }

  static double square(double value) {
    return value * value;
  }
}
