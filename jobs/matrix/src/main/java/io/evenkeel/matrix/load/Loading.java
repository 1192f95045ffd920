package io.evenkeel.matrix.load;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.formats.text.NpySource;
import io.evenkeel.formats.text.Source;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;

/** Builds the operators that take a user's file to a matrix in binary. */
public final class Loading {
  private Loading() {}

  /**
   * The matrix of a source.
   *
   * @param name tells its stages from those of another matrix
   * @param type what text is read into
   * @param transposed applies only to a sparse matrix, for which it would later take a shuffle
   */
  public static Operator<MatrixHandle> load(
      Source source, String name, ElementType type, boolean transposed) {
    if (source instanceof NpySource npy) {
      return npy.gzipped()
          ? new InflateOperator(npy, name, type)
          : Operator.of(InflateOperator.matrix(npy, npy.file()));
    }
    TextSource text = (TextSource) source;
    Operator<ParsedText> parsed = new ParseOperator(text, name, type, transposed);
    if (text.grammar() instanceof MarketHeader market && market.sparse()) {
      Shape shape = transposed ? text.shape().transposed() : text.shape();
      return new MergeOperator(parsed, name, market, shape, type);
    }
    return parsed.map(output -> dense(text, output, type));
  }

  /** What {@code --dry-run} says of a {@code .npy} file that kernels cannot read as it is. */
  public static String describeConversion(Source source, ElementType type) {
    return "Converts: " + source.name() + ", to " + type;
  }

  private static MatrixHandle dense(TextSource source, ParsedText parsed, ElementType type) {
    Shape shape = Shape.of(parsed.records(), source.shape().columns());
    StoredArray.Order order = StoredArray.Order.ROWS;
    if (source.grammar() instanceof MarketHeader market) {
      shape = source.shape();
      order =
          switch (market.symmetry()) {
            case GENERAL -> StoredArray.Order.COLUMNS;
            case SYMMETRIC -> StoredArray.Order.SYMMETRIC;
            case SKEW -> StoredArray.Order.SKEW;
          };
    }
    return new MatrixHandle.Dense(
        StoredArray.bare(parsed.file(), type, shape, order), shape, parsed.ids());
  }
}
