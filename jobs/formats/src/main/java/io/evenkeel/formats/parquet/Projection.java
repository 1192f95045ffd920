package io.evenkeel.formats.parquet;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.spi.TableOptions;
import java.util.List;

/**
 * The columns that are read from every part of a table, by name.
 *
 * @param ids the rows' ids if there are any, and for entries the columns' ids too
 * @param width the matrix's columns, except for entries
 */
record Projection(
    @JsonProperty("layout") DataKind layout,
    @JsonProperty("ids") List<IdColumnSpec> ids,
    @JsonProperty("data") List<String> data,
    @JsonProperty("width") int width,
    @JsonProperty("missing") TableOptions.Missing missing) {

  /** How a table holds its matrix. */
  enum DataKind {
    /** A column for each number, or none in a list of ids. */
    @JsonProperty("numbers")
    NUMBERS,
    @JsonProperty("vectors")
    VECTORS,
    /** Spark ML's vectors, as a sparse matrix. */
    @JsonProperty("sparseVectors")
    SPARSE_VECTORS,
    /** Two ids, and perhaps a value. */
    @JsonProperty("entries")
    ENTRIES
  }

  List<String> idNames() {
    return ids.stream().map(IdColumnSpec::name).toList();
  }

  boolean rowsAreKnown() {
    return layout != DataKind.ENTRIES && missing != TableOptions.Missing.DROP;
  }
}
