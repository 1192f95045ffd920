package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.matrix.graph.Dataset;
import java.util.stream.Stream;

/** What the factors are divided by as they are read, which turns their product into cosines. */
public record Scaling(
    @JsonProperty("rowsOfA") Lengths rowsOfA, @JsonProperty("columnsOfB") Lengths columnsOfB)
    implements Dataset {
  public static final Scaling NONE = new Scaling(Lengths.NONE, Lengths.NONE);

  @Override
  public Stream<String> workingFiles() {
    return Stream.of(rowsOfA, columnsOfB)
        .flatMap(norms -> norms.runs().stream())
        .map(Lengths.Run::attemptId);
  }
}
