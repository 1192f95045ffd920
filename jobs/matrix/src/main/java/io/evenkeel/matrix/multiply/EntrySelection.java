package io.evenkeel.matrix.multiply;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import org.jspecify.annotations.Nullable;

/**
 * Which entries of a product are kept.
 *
 * @param topK how many of each row's largest, best first; 0 for all, in the order of their columns
 * @param minValue the least value, if there is one
 * @param excludeSelf whether a row's entry is left out in the column with its own id or, unless
 *     both have ids, its own number
 * @param int8 whether the search may filter in 8 bits. The result is the same either way
 */
public record EntrySelection(
    @JsonProperty("topK") int topK,
    @JsonProperty("minValue") @Nullable Double minValue,
    @JsonProperty("excludeSelf") boolean excludeSelf,
    @JsonProperty("int8") boolean int8) {
  public EntrySelection(int topK, @Nullable Double minValue, boolean excludeSelf) {
    this(topK, minValue, excludeSelf, true);
  }

  Criteria criteria(boolean cosine, ElementType type) {
    return new Criteria(
        cosine ? Metric.COSINE : Metric.DOT, type, topK, minValue, /* bestFirst= */ topK > 0);
  }
}
