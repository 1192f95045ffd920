package io.evenkeel.matrix.graph;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.StoredArray;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A matrix in binary, which any worker can read any part of. */
public sealed interface MatrixHandle extends OperatorOutput {
  Shape shape();

  Ids ids();

  /** The same values under other ids. */
  MatrixHandle withIds(Ids other);

  /** For an estimate: a matrix like this one, in another shape. */
  MatrixHandle expectedAs(Shape other);

  /** Its shape, by the JSON names of a job's statistics. */
  default Map<String, Long> statistics() {
    Map<String, Long> statistics = new LinkedHashMap<>();
    statistics.put("rows", shape().rows());
    statistics.put("columns", shape().columns());
    return statistics;
  }

  /** The names of a matrix's rows and of its columns, where it has them. */
  record Ids(@Nullable RowIds rows, @Nullable RowIds columns) implements OperatorOutput {
    public static final Ids NONE = new Ids(null, null);

    public Ids transposed() {
      return new Ids(/* rows= */ columns, /* columns= */ rows);
    }

    @Override
    public Stream<String> workingFiles() {
      return Stream.concat(Stream.ofNullable(rows), Stream.ofNullable(columns))
          .flatMap(ids -> Stream.ofNullable(ids.file()))
          .flatMap(OperatorOutput::workingFiles);
    }
  }

  /** A dense matrix or a vector. */
  record Dense(StoredArray array, Shape shape, Ids ids) implements MatrixHandle {
    @Override
    public Dense withIds(Ids other) {
      return new Dense(array, shape, other);
    }

    @Override
    public Dense expectedAs(Shape other) {
      return new Dense(
          StoredArray.bare(array.file(), array.type().computedAs(), other, StoredArray.Order.ROWS),
          other,
          ids);
    }

    /** The same matrix, stored in another way. */
    public Dense storedAs(StoredArray copy) {
      return new Dense(copy, shape, ids);
    }

    /** The same bytes, for an array that is stored by rows or by columns. */
    public Dense transposed() {
      return new Dense(array.transposed(), shape.transposed(), ids.transposed());
    }

    @Override
    public Stream<String> workingFiles() {
      return Stream.concat(OperatorOutput.workingFiles(array.file()), ids.workingFiles());
    }
  }

  /** A sparse matrix, compressed by rows. */
  record Sparse(SparseMatrix matrix, Ids ids) implements MatrixHandle {
    /** For an estimate: its entries are spread evenly, in parts that have no files. */
    public static Sparse evenlyFilled(Shape shape, long entries, ElementType type, URI directory) {
      List<SparsePart> parts = new ArrayList<>();
      for (long row = 0; row < shape.rows(); row += SparseMatrix.MAX_LENGTH) {
        int rows = (int) Math.min(SparseMatrix.MAX_LENGTH, shape.rows() - row);
        // In two terms, so that neither overflows.
        long share = entries / shape.rows() * rows + entries % shape.rows() * rows / shape.rows();
        parts.add(new SparsePart("", row, rows, (int) Math.min(rows, share), share));
      }
      return new Sparse(
          new SparseMatrix(shape.rows(), shape.columns(), type, directory, parts), Ids.NONE);
    }

    @Override
    public Sparse withIds(Ids other) {
      return new Sparse(matrix, other);
    }

    @Override
    public Sparse expectedAs(Shape other) {
      return evenlyFilled(other, matrix.entries(), matrix.type(), matrix.directory()).withIds(ids);
    }

    @Override
    public Shape shape() {
      return Shape.of(matrix.rows(), matrix.columns());
    }

    @Override
    public Stream<String> workingFiles() {
      return Stream.concat(
          matrix.parts().stream().map(SparsePart::name).filter(name -> !name.isEmpty()),
          ids.workingFiles());
    }
  }
}
