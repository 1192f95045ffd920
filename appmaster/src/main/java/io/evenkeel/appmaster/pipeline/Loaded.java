package io.evenkeel.appmaster.pipeline;

import io.evenkeel.common.format.RowIds;
import io.evenkeel.common.format.StoredArray;
import io.evenkeel.common.matrix.MatrixFile;
import io.evenkeel.common.matrix.NpyHeader;
import io.evenkeel.common.matrix.Shape;
import io.evenkeel.common.matrix.SparseMatrix;
import org.jspecify.annotations.Nullable;

/** A matrix in binary, which any worker can read any part of. */
sealed interface Loaded {
  /**
   * A dense matrix or a vector.
   *
   * @param ids if it was a table with a column of them
   */
  record Dense(StoredArray array, Shape shape, @Nullable RowIds ids) implements Loaded {
    /** For an array that suits the kernels. */
    MatrixFile matrixFile() {
      boolean byColumns = array.order() == StoredArray.Order.COLUMNS;
      return new MatrixFile(
          array.file(),
          new NpyHeader(
              array.type().computedAs(), array.bigEndian(), byColumns, shape, array.dataOffset()));
    }
  }

  record Sparse(SparseMatrix matrix) implements Loaded {}
}
