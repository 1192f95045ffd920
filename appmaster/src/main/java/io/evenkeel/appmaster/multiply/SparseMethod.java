package io.evenkeel.appmaster.multiply;

import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.work.Scaling;
import io.evenkeel.common.work.SparseWork;
import io.evenkeel.common.work.Work;
import java.util.List;

/** A product with a sparse factor, in stripes of rows that {@link SparsePlanner} has sized. */
record SparseMethod(
    Problem problem, long rowWeight, int width, int held, Pieces stripes, Estimate estimate)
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
