package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonValue;

/**
 * Where a task lies within something that the whole job covers, for the map of who did what.
 *
 * @param title of that whole, such as "Rows of C"
 * @param extent the length of that whole, as far as it is known
 */
public record ResultRegion(String title, Unit unit, Range range, long extent) {
  /** What a map is measured in. */
  public enum Unit {
    ROWS("rows"),
    BYTES("bytes");

    private final String word;

    Unit(String word) {
      this.word = word;
    }

    @JsonValue
    public String word() {
      return word;
    }
  }
}
