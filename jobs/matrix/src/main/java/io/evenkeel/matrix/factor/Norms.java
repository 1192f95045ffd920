package io.evenkeel.matrix.factor;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import java.net.URI;
import java.util.List;

/**
 * The Euclidean norms of a factor's rows or columns, as files of little-endian float64. That of a
 * zero vector is given as 1, so that dividing by it leaves zeros.
 *
 * @param runs in order; none if the factor is used as it is
 */
public record Norms(
    @JsonProperty("directory") URI directory, @JsonProperty("runs") List<Run> runs) {
  public static final Norms NONE = new Norms(URI.create(""), List.of());

  /** The vectors whose norms an attempt wrote. */
  public record Run(
      @JsonProperty("attemptId") String attemptId, @JsonProperty("vectors") Range vectors) {}

  public Norms {
    runs = List.copyOf(runs);
  }
}
