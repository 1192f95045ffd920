package io.evenkeel.matrix.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.kernel.TaskContext;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;

/** A product's nonzero entries, as a {@link SparseMatrix} in the making. */
public record SparseResult(
    @JsonProperty("directory") URI directory,
    @JsonProperty("type") ElementType type,
    @JsonProperty("rows") long rows,
    @JsonProperty("columns") long columns,
    @JsonProperty("cosines") boolean cosines)
    implements ProductResult {

  @Override
  public NonzeroSink openSink(TaskContext context, long columns, Stripe stripe, ByteBuffer held)
      throws IOException {
    return new NonzeroSink(context, this, stripe, held);
  }

  @Override
  public MatrixHandle matrix(
      List<AcceptedResult> results, MatrixHandle.Ids ids, PlanContext context) {
    if (results.isEmpty()) {
      // No task has run, so the empty rows are in no part.
      return withEntries(0).withIds(ids);
    }
    List<SparsePart> parts =
        results.stream().flatMap(done -> done.result().detail(SparsePart.KEY).stream()).toList();
    return new MatrixHandle.Sparse(new SparseMatrix(rows, columns, type, directory, parts), ids);
  }

  /** A sum as the result holds it. */
  double rounded(double sum) {
    double value = type == ElementType.FLOAT32 ? (float) sum : sum;
    return cosines ? Math.max(-1, Math.min(1, value)) : value;
  }

  /** The matrix as it would be with so many entries. */
  public MatrixHandle withEntries(long entries) {
    return MatrixHandle.Sparse.evenlyFilled(Shape.of(rows, columns), entries, type, directory);
  }
}
