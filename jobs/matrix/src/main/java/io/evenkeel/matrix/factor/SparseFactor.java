package io.evenkeel.matrix.factor;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.graph.MatrixHandle;
import java.util.stream.Stream;

/** A sparse factor, which was transposed as it was loaded if need be. */
public record SparseFactor(@JsonProperty("matrix") SparseMatrix matrix) implements Factor {
  @Override
  public long rows() {
    return matrix.rows();
  }

  @Override
  public long columns() {
    return matrix.columns();
  }

  @Override
  public Stream<String> workingFiles() {
    return new MatrixHandle.Sparse(matrix, MatrixHandle.Ids.NONE).workingFiles();
  }
}
