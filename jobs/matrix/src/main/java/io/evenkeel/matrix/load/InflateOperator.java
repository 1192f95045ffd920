package io.evenkeel.matrix.load;

import io.evenkeel.common.files.StoredBytes;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.text.NpySource;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.work.FormatWork;
import java.util.List;

/** Undoes the gzip of a {@code .npy} file. */
record InflateOperator(NpySource source, String name, ElementType type)
    implements Operator<MatrixHandle> {
  private static final double BYTE_SECONDS = 4e-9;

  static MatrixHandle matrix(NpySource source, StoredBytes file) {
    return new MatrixHandle.Dense(
        StoredArray.of(file, source.header()), source.shape(), MatrixHandle.Ids.NONE);
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of();
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    return Estimate.formatting(
        matrix(source, context.expectedFile(name, source.header().dataBytes())),
        seconds(),
        Loading.describeConversion(source, type));
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    Work work = new FormatWork.Inflate(source, context.directory());
    return new Plan<>(
        context.unitByUnit("inflate-" + name, "inflate", work, 1, seconds()),
        results -> matrix(source, context.fileOf(results)));
  }

  private double seconds() {
    return (double) source.header().dataBytes() * BYTE_SECONDS;
  }
}
