package io.evenkeel.matrix.pipeline;

import io.evenkeel.formats.matrix.MatrixFile;
import io.evenkeel.formats.matrix.NpyHeader;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.text.RowIds;
import io.evenkeel.formats.text.StoredArray;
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
