package io.evenkeel.matrix.factor;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.OperatorOutput;

/** One side of a product, after any transposition. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = DenseFactor.class, name = "dense"),
  @JsonSubTypes.Type(value = SparseFactor.class, name = "sparse")
})
public sealed interface Factor extends OperatorOutput permits DenseFactor, SparseFactor {
  long rows();

  long columns();

  /** A matrix as it is stored. */
  static Factor of(MatrixHandle matrix) {
    return matrix instanceof MatrixHandle.Dense dense
        ? DenseFactor.of(dense.array())
        : new SparseFactor(((MatrixHandle.Sparse) matrix).matrix());
  }

  /** How many are stored. */
  default long entries() {
    return this instanceof SparseFactor sparse ? sparse.matrix().entries() : rows() * columns();
  }
}
