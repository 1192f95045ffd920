package io.evenkeel.matrix.load;

import io.evenkeel.common.job.Work;
import io.evenkeel.formats.io.StoredBytes;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.List;

/** Undoes the gzip of a source that has a direct view. */
record InflateOperator(Source source, String name, ElementType type)
    implements Operator<MatrixHandle> {
  private static final double BYTE_SECONDS = 4e-9;

  static MatrixHandle matrix(Source source, StoredBytes file) {
    return new MatrixHandle.Dense(
        source.directView().orElseThrow().array().in(file), source.shape(), MatrixHandle.Ids.NONE);
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of();
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    return Estimate.formatting(
        matrix(source, context.expectedFile(name, dataBytes())),
        seconds(),
        Loading.describeConversion(source, type));
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    Work work = new InflateWork(source, context.directory());
    return new Plan<>(
        context.unitByUnit("inflate-" + name, "inflate", work, 1, seconds()),
        results -> matrix(source, context.fileOf(results)));
  }

  private double seconds() {
    return (double) dataBytes() * BYTE_SECONDS;
  }

  private long dataBytes() {
    StoredArray array = source.directView().orElseThrow().array();
    return array.entries() * array.type().bytes();
  }
}
