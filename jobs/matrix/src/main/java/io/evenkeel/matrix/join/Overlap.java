package io.evenkeel.matrix.join;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.matrix.graph.OperatorOutput;
import java.util.stream.Stream;

/**
 * How two lists of ids compare, counting each distinct id once.
 *
 * @param shared those in both lists
 * @param unshared those in only one
 * @param onlyRight those of them that are in the right list
 * @param displaced those in both, but not in the same places
 * @param repeatedLeft those that the left list has more than once
 */
public record Overlap(
    @JsonProperty("shared") long shared,
    @JsonProperty("unshared") long unshared,
    @JsonProperty("onlyRight") long onlyRight,
    @JsonProperty("displaced") long displaced,
    @JsonProperty("repeatedLeft") long repeatedLeft,
    @JsonProperty("repeatedRight") long repeatedRight)
    implements OperatorOutput {
  static final Overlap NONE = new Overlap(0, 0, 0, 0, 0, 0);

  public boolean listsAreEqual() {
    return unshared == 0 && displaced == 0;
  }

  /** Whether both have the same ids, each once, in another order. */
  public boolean differOnlyInOrder() {
    return unshared == 0 && displaced > 0 && repeatedLeft == 0 && repeatedRight == 0;
  }

  Overlap plus(Overlap other) {
    return new Overlap(
        shared + other.shared,
        unshared + other.unshared,
        onlyRight + other.onlyRight,
        displaced + other.displaced,
        repeatedLeft + other.repeatedLeft,
        repeatedRight + other.repeatedRight);
  }

  @Override
  public Stream<String> workingFiles() {
    return Stream.empty();
  }
}
