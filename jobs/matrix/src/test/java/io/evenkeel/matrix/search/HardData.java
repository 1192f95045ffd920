package io.evenkeel.matrix.search;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.testing.Npy;
import java.util.Random;

/** Tables on which a rough product is at its worst. */
enum HardData {
  NORMAL,
  /** Small integers, with many equal scores. */
  TIES,
  /** Copies of a few vectors, some with the last digits changed. */
  DUPLICATES,
  /** Zero vectors, and entries that are NaN or infinite. */
  SPECIAL_VALUES,
  /** Lengths from the least to the greatest that the type holds. */
  EXTREME_LENGTHS,
  FAR_FROM_THE_ORIGIN,
  ONE_DOMINANT_DIMENSION,
  /** Tight clusters, of many lengths. */
  CLUSTERS,
  /** Every entry has the largest code, which saturates a product that adds in 16 bits. */
  SIGNS,
  MOSTLY_ZEROS;

  double[][] table(int rows, int dimension, ElementType type, Random random) {
    // Queries and corpus have the same centres.
    Random shared = new Random(dimension);
    double[][] centres = Npy.matrix(5, dimension, (i, j) -> shared.nextGaussian());
    double[][] table = new double[rows][dimension];
    for (double[] vector : table) {
      double[] centre = centres[random.nextInt(centres.length)];
      int kind = random.nextInt(12);
      double length =
          this == EXTREME_LENGTHS
              ? extremeLength(type, kind, random)
              : Math.exp(random.nextGaussian());
      for (int i = 0; i < dimension; i++) {
        double noise = random.nextGaussian();
        double entry =
            switch (this) {
              case NORMAL -> noise;
              case TIES -> random.nextInt(-1, 2);
              case DUPLICATES -> centre[i] * (kind < 6 ? 1 : 1 + 1e-7 * noise);
              case SPECIAL_VALUES ->
                  kind == 0
                      ? 0
                      : kind < 4 && random.nextInt(dimension) == 0 ? (kind - 2) / 0.0 : noise;
              case EXTREME_LENGTHS -> length * Math.tanh(noise);
              case FAR_FROM_THE_ORIGIN ->
                  (type == ElementType.FLOAT32 ? 1e4 : 1e9) * centres[0][i] + noise;
              case ONE_DOMINANT_DIMENSION -> i == 0 ? 1e4 * centre[0] + noise : noise;
              case CLUSTERS -> length * (centre[i] + 0.01 * noise);
              case SIGNS -> kind < 3 ? 1 : kind < 6 ? -1 : Math.signum(noise);
              case MOSTLY_ZEROS -> random.nextInt(dimension) < 2 ? noise : 0;
            };
        vector[i] = BruteForce.round(entry, type);
      }
    }
    return table;
  }

  private static double extremeLength(ElementType type, int kind, Random random) {
    int max = type == ElementType.FLOAT32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
    return Math.scalb(
        1.0, kind < 2 ? max : kind < 4 ? -max - 10 : kind < 8 ? 0 : random.nextInt(-max, max));
  }
}
