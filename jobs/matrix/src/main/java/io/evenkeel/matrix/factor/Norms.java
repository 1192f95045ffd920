package io.evenkeel.matrix.factor;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import java.net.URI;
import java.util.List;

/**
 * The Euclidean norms of a factor's rows or columns, as little-endian files. A norm may itself be
 * too large or too small for a float64, so each vector has a 16-bit exponent and then the float64
 * norm of the vector times 2 to that power. That of a zero vector is given as 1, so that dividing
 * by it leaves zeros.
 *
 * @param runs in order; none if the factor is used as it is
 */
public record Norms(
    @JsonProperty("directory") URI directory, @JsonProperty("runs") List<Run> runs) {
  public static final int ENTRY_BYTES = Short.BYTES + Double.BYTES;
  public static final Norms NONE = new Norms(URI.create(""), List.of());

  /** The vectors whose norms an attempt wrote. */
  public record Run(
      @JsonProperty("attemptId") String attemptId, @JsonProperty("vectors") Range vectors) {}

  public Norms {
    runs = List.copyOf(runs);
  }
}
