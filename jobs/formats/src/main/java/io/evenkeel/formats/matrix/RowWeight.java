package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What a row of a sparse matrix weighs, besides one unit for each of its entries.
 *
 * @param units at least 1
 * @param countsEmptyRows whether a row without entries weighs that too, or nothing
 */
public record RowWeight(
    @JsonProperty("units") long units, @JsonProperty("countsEmptyRows") boolean countsEmptyRows) {

  /** The weight of so many entries in so many rows, of which {@code filledRows} are not empty. */
  long of(long entries, long rows, long filledRows) {
    return entries + units * (countsEmptyRows ? rows : filledRows);
  }
}
