package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.Quantities;

/** The units of a task, such as rows: {@code from} is the first and {@code to} is past the last. */
public record Range(@JsonProperty("from") long from, @JsonProperty("to") long to) {
  public Range {
    if (from < 0 || to <= from) {
      throw new IllegalArgumentException("Not a range of units: " + from + "-" + to);
    }
  }

  public long length() {
    return to - from;
  }

  public boolean contains(Range other) {
    return from <= other.from && other.to <= to;
  }

  public boolean overlaps(Range other) {
    return from < other.to && other.from < to;
  }

  /** Such as {@code 0 to 4,095}. */
  public String inWords() {
    return Quantities.number(from) + " to " + Quantities.number(to - 1);
  }

  @Override
  public String toString() {
    return from + "-" + to;
  }
}
