package io.evenkeel.matrix.multiply;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.matrix.graph.Dataset;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.View;
import io.evenkeel.matrix.join.IdJoin;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * The two inputs of a search, loaded as {@link Operands} are and turned so that their rows are the
 * vectors.
 *
 * @param haveIds whether the vectors of both have ids
 */
public record VectorTables(
    Operator<MatrixHandle> queries, Operator<MatrixHandle> corpus, boolean haveIds) {
  /**
   * Each operand must be loaded with its inner dimension along the columns, if it is sparse.
   *
   * @param check refuses the shapes that the files turn out to have, unless they fit
   */
  public static VectorTables load(
      Operand queries, Operand corpus, ElementType type, BiConsumer<Shape, Shape> check) {
    Operands loaded = Operands.load(queries, corpus, type);
    Operator<Both> both =
        View.of(
            List.of(loaded.first(), loaded.second()),
            context -> {
              MatrixHandle first = loaded.expectedFirst(queries, corpus, context);
              MatrixHandle second = loaded.expectedSecond(queries, corpus, context);
              check.accept(queries.shapeInFile(first), corpus.shapeInFile(second));
              return new Both(byRows(queries, first), byRows(corpus, second));
            });
    return new VectorTables(
        both.map(Both::queries),
        both.map(Both::corpus),
        queries.namesOuter() && corpus.namesOuter());
  }

  /**
   * What keeps rows from matching themselves where they have ids. Otherwise that is the diagonal.
   */
  public List<Operator<MatrixHandle>> pairsWithEqualIds() {
    return haveIds ? List.of(IdJoin.matches("self", queries, corpus)) : List.of();
  }

  private static MatrixHandle byRows(Operand operand, MatrixHandle matrix) {
    if (!(matrix instanceof MatrixHandle.Dense dense && operand.innerIsRows())) {
      return matrix;
    }
    StoredArray array = dense.array().transposed();
    return new MatrixHandle.Dense(
        array, Shape.of(array.rows(), array.columns()), dense.ids().transposed());
  }

  private record Both(MatrixHandle queries, MatrixHandle corpus) implements Dataset {
    @Override
    public Stream<String> workingFiles() {
      return Stream.concat(queries.workingFiles(), corpus.workingFiles());
    }
  }
}
