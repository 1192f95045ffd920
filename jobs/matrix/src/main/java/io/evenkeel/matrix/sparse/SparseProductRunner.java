package io.evenkeel.matrix.sparse;

import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.kernel.TaskContext;
import java.io.IOException;

/** Gives an attempt at {@link SparseWork} to the routine for its kinds of factor. */
public final class SparseProductRunner {
  public static final TaskType<SparseWork> TASK_TYPE =
      new TaskType<>("sparse", SparseWork.class, SparseProductRunner::run);

  private SparseProductRunner() {}

  private static TaskResult run(SparseWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    TaskContext context = TaskContext.of(worker);
    if (!(work.a() instanceof SparseFactor a)) {
      return new DenseBySparse(context, work, attempt).run();
    }
    try (SparseStripe rows = SparseStripe.open(context, a.matrix(), work, attempt)) {
      if (rows.count() == 0) {
        // The units lie within one long row, which is for the attempt that has its start.
        attempt.seal();
        return new TaskResult(0, 0);
      }
      return work.b() instanceof SparseFactor
          ? new SparseBySparse(context, work, rows).run()
          : new SparseByDense(context, work, rows).run();
    }
  }
}
