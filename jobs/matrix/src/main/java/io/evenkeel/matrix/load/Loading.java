package io.evenkeel.matrix.load;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import java.util.Optional;

/** Builds the operators that take a user's file to a matrix in binary. */
public final class Loading {
  private Loading() {}

  /**
   * The matrix of a source.
   *
   * @param name tells its stages from those of another matrix
   * @param type what splits are read into
   * @param transposed applies only to a sparse matrix, for which it would later take a shuffle
   */
  public static Operator<MatrixHandle> load(
      Source source, String name, ElementType type, boolean transposed) {
    Optional<StoredArray> view = source.directView();
    if (view.isPresent()) {
      return Operator.of(new MatrixHandle.Dense(view.get(), source.shape(), MatrixHandle.Ids.NONE));
    }
    Operator<ParsedInput> parsed = new ParseOperator(source, name, type, transposed);
    return source.holdsSparse()
        ? new MergeOperator(parsed, name, source, transposed, type)
        : parsed.map(output -> dense(source, output, type));
  }

  /** What {@code --dry-run} says of a direct view that kernels cannot read as it is. */
  public static String describeConversion(Source source, ElementType type) {
    return "Converts: " + source.name() + ", to " + type;
  }

  private static MatrixHandle dense(Source source, ParsedInput parsed, ElementType type) {
    StoredArray array =
        StoredArray.bare(parsed.file(), type, parsed.shape(), source.contents().order());
    return new MatrixHandle.Dense(array, parsed.shape(), parsed.ids());
  }
}
