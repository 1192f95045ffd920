package io.evenkeel.matrix.multiply;

import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.View;
import io.evenkeel.matrix.product.ProductSpec;
import java.util.List;
import java.util.Map;

/** Checks that two loaded inputs fit, and chooses how to multiply them. It runs no task. */
record PlanOperator(MultiplyRequest request, Operator<MatrixHandle> a, Operator<MatrixHandle> b)
    implements View<ProductPlan> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(a, b);
  }

  @Override
  public ProductPlan output(PlanContext context) {
    return ProductPlan.of(spec(context), context.shape(), context.workers(), context.directory());
  }

  @Override
  public Estimate<ProductPlan> estimate(PlanContext context) {
    ProductPlan plan = output(context);
    return new Estimate<>(plan, 0, 0, plan.describe(), plan.statistics());
  }

  @Override
  public Map<String, Long> statistics(PlanContext context) {
    return context.outputOf(this).jobStatistics();
  }

  private ProductSpec spec(PlanContext context) {
    boolean transposeA = request.transposeA();
    boolean transposeB = request.transposeB();
    MatrixHandle left = context.outputOf(a);
    MatrixHandle right = context.outputOf(b);
    // Where one input's inner dimension is still an estimate, the other knows better.
    if (isEstimate(request.right(), b, context)) {
      right =
          right.expectedAs(
              request.right().withInnerLength(right.shape(), request.left().innerLength(left)));
    } else if (isEstimate(request.left(), a, context)) {
      left =
          left.expectedAs(
              request.left().withInnerLength(left.shape(), request.right().innerLength(right)));
    }
    Shape ofA = shapeInFile(left, transposeA);
    Shape ofB = shapeInFile(right, transposeB);
    Shape result = request.resultShape(ofA, ofB);
    // A vector is stored as a column, and is a row on the left.
    return new ProductSpec(
        factor(left, transposeA || ofA.axes() == 1),
        factor(right, transposeB && ofB.axes() == 2),
        request.type(),
        result,
        request.cosine(),
        request.listed(),
        ids(left, right));
  }

  /** A vector's one axis is the inner one, and a dense result that is a vector is a column. */
  private MatrixHandle.Ids ids(MatrixHandle left, MatrixHandle right) {
    RowIds rows = left.shape().axes() == 1 ? null : oriented(left, request.transposeA()).rows();
    RowIds columns =
        right.shape().axes() == 1 ? null : oriented(right, request.transposeB()).columns();
    return left.shape().axes() == 1 && request.listed() == null
        ? new MatrixHandle.Ids(/* rows= */ columns, /* columns= */ null)
        : new MatrixHandle.Ids(rows, columns);
  }

  private static MatrixHandle.Ids oriented(MatrixHandle matrix, boolean transposed) {
    return transposed && matrix instanceof MatrixHandle.Dense
        ? matrix.ids().transposed()
        : matrix.ids();
  }

  /** A sparse matrix was transposed as it was loaded. */
  private static Shape shapeInFile(MatrixHandle matrix, boolean transposed) {
    return transposed && matrix instanceof MatrixHandle.Sparse
        ? matrix.shape().transposed()
        : matrix.shape();
  }

  private static Factor factor(MatrixHandle matrix, boolean transposed) {
    return Factor.of(
        transposed && matrix instanceof MatrixHandle.Dense dense ? dense.transposed() : matrix);
  }

  private static boolean isEstimate(
      Operand operand, Operator<MatrixHandle> matrix, PlanContext context) {
    Source source = operand.source();
    return !context.isFinished(matrix)
        && !(operand.innerIsRows() ? source.rowsAreKnown() : source.columnsAreKnown());
  }
}
