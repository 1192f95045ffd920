package io.evenkeel.matrix.search.filter;

import com.fasterxml.jackson.annotation.JsonProperty;

/** How an attempt begins to filter. All but the last give the same scores, to the last bit. */
public enum FilterKind {
  /** {@link DenseFilter}, on the vectors as they are, which suits a few queries. */
  @JsonProperty("direct")
  DIRECT("filtered by a plain product"),
  /** {@link DenseFilter}, on tiles in 8 bits if the worker has that product. */
  @JsonProperty("int8")
  INT8("filtered in 8 bits"),
  /** {@link DenseFilter}, on tiles in float32. */
  @JsonProperty("float32")
  FLOAT32("filtered in float32"),
  /** {@link SlicedFilter}. */
  @JsonProperty("sliced")
  SLICED("filtered slice by slice"),
  /** {@link SparseFilter}. */
  @JsonProperty("sparse")
  SPARSE("filtered by an inverted index");

  private final String words;

  FilterKind(String words) {
    this.words = words;
  }

  public String inWords() {
    return words;
  }

  /** Whether a panel's size follows from its rows alone. */
  public boolean holdsWholeDenseRows() {
    return this != SLICED && this != SPARSE;
  }
}
