package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Where a task lies within something that the whole job covers, for the map of who did what.
 *
 * @param title of that whole, such as "Rows of the result"
 * @param extent the length of that whole, as far as it is known
 */
public record ResultRegion(String title, Unit unit, Range range, long extent) {
  /** What a map is measured in. */
  public enum Unit {
    @JsonProperty("rows")
    ROWS,
    @JsonProperty("bytes")
    BYTES
  }
}
