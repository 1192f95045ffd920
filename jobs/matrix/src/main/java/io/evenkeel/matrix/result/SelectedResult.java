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
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;

/** Some of a product's entries, as a {@link SparseMatrix} in the making. */
public record SelectedResult(
    @JsonProperty("directory") URI directory,
    @JsonProperty("type") ElementType type,
    @JsonProperty("rows") long rows,
    @JsonProperty("columns") long columns,
    @JsonProperty("selection") Selection selection)
    implements ProductResult {

  /** A column and a float64. */
  public static final int SLOT_BYTES = Integer.BYTES + Double.BYTES;

  /** Without a top k, a row's entries go to the local disk in batches of this size. */
  private static final int BATCH = 128;

  /** How many of a row's entries are held in memory. */
  public int slots() {
    return (int) Math.max(1, Math.min(columns, selection.topK() > 0 ? selection.topK() : BATCH));
  }

  @Override
  public long heldRowBytes() {
    return (long) slots() * SLOT_BYTES;
  }

  @Override
  public SelectingSink openSink(TaskContext context, long columns, Stripe stripe, ByteBuffer held) {
    return new SelectingSink(context, this, stripe, held);
  }

  @Override
  public MatrixHandle matrix(
      List<AcceptedResult> results, MatrixHandle.Ids ids, PlanContext context) {
    if (columns == 0) {
      // No task has run, so the empty rows are in no part.
      return withEntries(0).withIds(ids);
    }
    List<SparsePart> parts =
        results.stream().flatMap(done -> done.result().detail(SparsePart.KEY).stream()).toList();
    return new MatrixHandle.Sparse(new SparseMatrix(rows, columns, type, directory, parts), ids);
  }

  /** How many entries pass a threshold cannot be known, so each row is taken to have one. */
  @Override
  public MatrixHandle expectedMatrix(PlanContext context) {
    return withEntries(rows * Math.min(columns, Math.max(1, selection.topK())));
  }

  private MatrixHandle withEntries(long entries) {
    return MatrixHandle.Sparse.evenlyFilled(Shape.of(rows, columns), entries, type, directory);
  }
}
