package io.evenkeel.matrix.algorithm;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.ProductResult;
import io.evenkeel.matrix.result.SparseResult;
import java.net.URI;
import java.util.stream.Stream;

/**
 * A product of factors that are ready in binary form.
 *
 * @param format that of a dense result's parts. Its type is the precision of the arithmetic too
 * @param resultShape what the header of a dense result says
 * @param cosine whether the left factor's rows and the right one's columns are scaled to length 1
 * @param sparse whether only the nonzeros are kept, which takes a sparse factor
 * @param ids those of the result
 */
public record ProductSpec(
    Factor left,
    Factor right,
    OutputFormat format,
    Shape resultShape,
    boolean cosine,
    boolean sparse,
    MatrixHandle.Ids ids)
    implements OperatorOutput {
  public ProductSpec {
    if (left.columns() != right.rows()) {
      throw new IllegalArgumentException("The factors do not fit: " + left + ", " + right);
    }
    if (!sparse) {
      resultShape.checkSize("The product", format.type());
    } else if (Math.max(left.rows(), right.columns()) > SparseMatrix.MAX_LENGTH) {
      throw new BadInputException(
          "The product is too large: %s is past the limit of %s rows or columns for a list of entries."
              .formatted(resultShape, Quantities.number(SparseMatrix.MAX_LENGTH)));
    }
  }

  @Override
  public Stream<String> workingFiles() {
    return Stream.of(left, right, ids).flatMap(OperatorOutput::workingFiles);
  }

  public ElementType type() {
    return format.type();
  }

  public long rows() {
    return left.rows();
  }

  public long inner() {
    return left.columns();
  }

  public long columns() {
    return right.columns();
  }

  /** Whether the factors are one dense matrix and its transpose. */
  public boolean isSymmetric() {
    return left instanceof DenseFactor a
        && right instanceof DenseFactor b
        && a.transposed().equals(b)
        && a.rowMajor() != b.rowMajor();
  }

  public ProductResult result(URI directory) {
    return sparse
        ? new SparseResult(directory, type(), rows(), columns(), cosine)
        : new DenseResult(directory, format, resultShape, cosine);
  }
}
