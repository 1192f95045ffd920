package io.evenkeel.matrix.operand;

import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import java.util.List;

/**
 * One input of a product or a search. An array with one axis is stored as a column.
 *
 * @param name tells its stages from those of the other
 * @param innerIsRows whether the product sums over the rows that its file has, and not the columns
 * @param transposed whether its transpose is wanted. A sparse matrix is loaded as that, and a dense
 *     one is only seen so
 */
public record Operand(Source source, String name, boolean innerIsRows, boolean transposed) {
  /** One whose inner dimension is wanted along the columns, as a product's left factor has it. */
  public static Operand ofRowVectors(Source source, String name, boolean transposed) {
    boolean innerIsRows = transposed || source.shape().axes() == 1;
    return new Operand(source, name, innerIsRows, /* transposed= */ innerIsRows);
  }

  /** One whose inner dimension is wanted along the rows, as a product's right factor has it. */
  public static Operand ofColumnVectors(Source source, String name, boolean transposed) {
    boolean innerIsRows = !transposed || source.shape().axes() == 1;
    return new Operand(source, name, innerIsRows, !innerIsRows);
  }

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
    return transposed && loaded instanceof MatrixHandle.Sparse
        ? loaded.shape().transposed()
        : loaded.shape();
  }

  /** The matrix the way round that is wanted, and with two axes. */
  MatrixHandle oriented(MatrixHandle loaded) {
    if (!(loaded instanceof MatrixHandle.Dense dense)) {
      return loaded;
    }
    StoredArray array = transposed ? dense.array().transposed() : dense.array();
    return new MatrixHandle.Dense(
        array,
        Shape.of(array.rows(), array.columns()),
        transposed ? dense.ids().transposed() : dense.ids());
  }

  /** The names that a header gives to the inner dimension. */
  List<String> header() {
    return innerIsRows ? List.of() : source.contents().columnNames();
  }

  /** The same as {@link #innerIsRows}, for the matrix as it is loaded. */
  boolean innerIsLoadedRows() {
    return innerIsRows != (transposed && source.holdsSparse());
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
