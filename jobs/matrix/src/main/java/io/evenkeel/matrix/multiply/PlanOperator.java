package io.evenkeel.matrix.multiply;

import io.evenkeel.formats.io.StoredBytes;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.SparseFactor;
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
    Shape ofA = shapeInFile(left, transposeA);
    Shape ofB = shapeInFile(right, transposeB);
    // A table's rows are an estimate. If they are the inner dimension, the other input knows
    // better.
    if (!request.b().rowsAreKnown() && !context.isFinished(b) && !transposeB) {
      right = withRows(right, false, transposeA || ofA.axes() == 1 ? ofA.rows() : ofA.columns());
      ofB = right.shape();
    } else if (!request.a().rowsAreKnown() && !context.isFinished(a) && transposeA) {
      left = withRows(left, true, transposeB && ofB.axes() == 2 ? ofB.columns() : ofB.rows());
      ofA = shapeInFile(left, true);
    }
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
    if (matrix instanceof MatrixHandle.Dense dense) {
      return DenseFactor.of(transposed ? dense.array().transposed() : dense.array());
    }
    return new SparseFactor(((MatrixHandle.Sparse) matrix).matrix());
  }

  private MatrixHandle withRows(MatrixHandle table, boolean transposed, long rows) {
    if (table instanceof MatrixHandle.Sparse sparse) {
      SparseMatrix matrix = sparse.matrix();
      Shape shape = transposed ? Shape.of(matrix.rows(), rows) : Shape.of(rows, matrix.columns());
      return MatrixHandle.Sparse.evenlyFilled(
          shape, matrix.entries(), matrix.type(), matrix.directory());
    }
    StoredBytes file = ((MatrixHandle.Dense) table).array().file();
    Shape shape = Shape.of(rows, table.shape().columns());
    return new MatrixHandle.Dense(
        StoredArray.bare(file, request.type(), shape, StoredArray.Order.ROWS), shape, table.ids());
  }
}
