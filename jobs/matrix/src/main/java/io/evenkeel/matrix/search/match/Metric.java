package io.evenkeel.matrix.search.match;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How two vectors are scored. Within the search a higher score is always the better one. */
public enum Metric {
  @JsonProperty("cosine")
  COSINE,
  @JsonProperty("dot")
  DOT,
  /** The score is minus the distance. */
  @JsonProperty("euclidean")
  EUCLIDEAN;

  /** Turns a score into the value that is stored and shown, and back. No zero has a sign. */
  public double shown(double score) {
    return (this == EUCLIDEAN ? -score : score) + 0.0;
  }

  /**
   * A score's similarity, which rises with it and is what a product of matrices can estimate: a dot
   * product, plus a term for each of the two vectors.
   */
  public double similarity(double score) {
    return this == EUCLIDEAN ? -score * score / 2 : score;
  }

  /** The inverse of {@link #similarity}. */
  public double score(double similarity) {
    return this == EUCLIDEAN ? -Math.sqrt(-2 * similarity) : similarity;
  }
}
