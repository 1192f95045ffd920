package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What the factors are divided by as they are read, which turns their product into cosines. */
public record Scaling(
    @JsonProperty("rowsOfA") Lengths rowsOfA, @JsonProperty("columnsOfB") Lengths columnsOfB) {
  public static final Scaling NONE = new Scaling(Lengths.NONE, Lengths.NONE);
}
