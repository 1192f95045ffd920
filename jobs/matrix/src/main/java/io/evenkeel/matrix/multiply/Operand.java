package io.evenkeel.matrix.multiply;

import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import java.util.List;

/**
 * One input of a product.
 *
 * @param name tells its stages from those of the other
 * @param innerIsRows whether the product sums over the rows that its file has, and not the columns
 * @param transposeSparse whether it is loaded as its transpose, if it is sparse
 */
public record Operand(Source source, String name, boolean innerIsRows, boolean transposeSparse) {
  boolean isEntries() {
    return source.contents().entriesHaveIds();
  }

  /** Whether it has ids or a header along the inner dimension. */
  boolean namesInner() {
    return innerIsRows ? source.hasIds() : isEntries() || !header().isEmpty();
  }

  /** Whether it has ids along the other dimension. */
  boolean namesOuter() {
    return innerIsRows ? isEntries() : source.hasIds();
  }

  /** A sparse matrix may have been transposed as it was loaded. */
  Shape shapeInFile(MatrixHandle loaded) {
    return transposeSparse && loaded instanceof MatrixHandle.Sparse
        ? loaded.shape().transposed()
        : loaded.shape();
  }

  /** The names that a header gives to the inner dimension. */
  List<String> header() {
    return innerIsRows ? List.of() : source.contents().columnNames();
  }

  /** The same as {@link #innerIsRows}, for the matrix as it is loaded. */
  boolean innerIsLoadedRows() {
    return innerIsRows != (transposeSparse && source.holdsSparse());
  }

  long innerLength(MatrixHandle loaded) {
    return innerIsLoadedRows() ? loaded.shape().rows() : loaded.shape().columns();
  }

  /** A matrix's shape, but for the length of the inner dimension. */
  Shape withInnerLength(Shape loaded, long length) {
    if (loaded.axes() == 1) {
      return Shape.of(length);
    }
    return innerIsLoadedRows()
        ? Shape.of(length, loaded.columns())
        : Shape.of(loaded.rows(), length);
  }

  /** Such as "the rows of a.csv". */
  String describeInner() {
    return (innerIsRows ? "the rows of " : "the columns of ") + source.name();
  }
}
