package io.evenkeel.matrix.plan;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.matrix.work.Scaling;
import io.evenkeel.matrix.work.SparseWork;
import java.util.List;

/** A product with a sparse factor, in stripes of rows that {@link SparsePlanner} has sized. */
record SparseMethod(
    Problem problem, long rowWeight, int width, int held, Pieces stripes, AlgorithmCost estimate)
    implements Method {
  @Override
  public List<Task> tasks(Scaling scaling) {
    ProductSpec spec = problem.spec();
    Work work =
        new SparseWork(
            spec.left(), spec.right(), scaling, rowWeight, width, held, problem.result());
    return List.of(stripes.task("multiply", "multiply", work));
  }
}
