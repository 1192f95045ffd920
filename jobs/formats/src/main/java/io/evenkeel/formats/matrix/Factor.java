package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** One side of a product, after any transposition. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Operand.class, name = "dense"),
  @JsonSubTypes.Type(value = SparseMatrix.class, name = "sparse")
})
public sealed interface Factor permits Operand, SparseMatrix {
  long rows();

  long columns();
}
