package io.evenkeel.matrix.write;

import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.List;

/** Stores an array of columns as slabs, where that makes its rows cheaper to gather. */
record TransposeSlabsOperator(Operator<MatrixHandle> input, String name, ElementType type)
    implements Operator<MatrixHandle> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  /** Its pass over binary entries is counted once it is planned. */
  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    return Estimate.free(context.outputOf(input));
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    if (!(matrix instanceof MatrixHandle.Dense dense && needsSlabs(dense.array()))) {
      return Plan.noTasks(matrix);
    }
    StoredArray array = dense.array();
    int width = (int) (WriteArrayWork.BLOCK_ENTRIES / array.rows());
    return new Plan<>(
        context.divisible(
            "slabs-" + name,
            "write",
            new TransposeSlabsWork(array, width, type, context.directory()),
            -Math.floorDiv(-array.columns(), width),
            0,
            WriteArrayWork.BLOCK_ENTRIES
                * Writing.entrySeconds(OutputFormat.binary(type), context.directory())),
        results ->
            dense.storedAs(
                new StoredArray(
                    context.fileOf(results),
                    0,
                    StoredType.of(type),
                    false,
                    array.rows(),
                    array.columns(),
                    StoredArray.Order.SLABS,
                    width)));
  }

  /** Whether a block of rows would be gathered from more and shorter reads than two passes cost. */
  private static boolean needsSlabs(StoredArray array) {
    return array.order() == StoredArray.Order.COLUMNS
        && array.entries() > WriteArrayWork.BLOCK_ENTRIES
        && array.rows() <= WriteArrayWork.BLOCK_ENTRIES / 2
        && WriteArrayWork.BLOCK_ENTRIES / array.columns() * array.type().bytes()
            < RangeReader.cheapGapBytes(array.file().path());
  }
}
