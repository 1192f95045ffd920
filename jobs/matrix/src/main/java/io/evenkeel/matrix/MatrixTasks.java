package io.evenkeel.matrix;

import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.matrix.convert.FormatRunner;
import io.evenkeel.matrix.generate.GenerateRunner;
import io.evenkeel.matrix.multiply.MultiplyRunner;
import io.evenkeel.matrix.multiply.SumRunner;
import io.evenkeel.matrix.work.FormatWork;
import io.evenkeel.matrix.work.GenerateWork;
import io.evenkeel.matrix.work.GramSumWork;
import io.evenkeel.matrix.work.GramWork;
import io.evenkeel.matrix.work.LengthWork;
import io.evenkeel.matrix.work.SegmentWork;
import io.evenkeel.matrix.work.SiftWork;
import io.evenkeel.matrix.work.SparseWork;
import io.evenkeel.matrix.work.StripeWork;
import io.evenkeel.matrix.work.SumWork;
import java.io.IOException;
import java.util.List;

/** The task types that matrix jobs share. */
final class MatrixTasks {
  static final List<TaskType<?>> ALL =
      List.of(
          new TaskType<>(
              "stripe",
              StripeWork.class,
              (work, attempt, worker) -> products(worker).run(work, attempt)),
          new TaskType<>(
              "segment",
              SegmentWork.class,
              (work, attempt, worker) -> products(worker).run(work, attempt)),
          new TaskType<>(
              "sift",
              SiftWork.class,
              (work, attempt, worker) -> products(worker).run(work, attempt)),
          new TaskType<>(
              "gram",
              GramWork.class,
              (work, attempt, worker) -> products(worker).run(work, attempt)),
          new TaskType<>(
              "gram-sum",
              GramSumWork.class,
              (work, attempt, worker) -> products(worker).run(work, attempt)),
          new TaskType<>(
              "sparse",
              SparseWork.class,
              (work, attempt, worker) -> products(worker).run(work, attempt)),
          new TaskType<>(
              "length",
              LengthWork.class,
              (work, attempt, worker) -> products(worker).run(work, attempt)),
          new TaskType<>(
              "sum",
              SumWork.class,
              (work, attempt, worker) -> new SumRunner(worker.fileSystems()).run(work, attempt)),
          new TaskType<>(
              "generate",
              GenerateWork.class,
              (work, attempt, worker) ->
                  new GenerateRunner(worker.fileSystems()).run(work, attempt)),
          new TaskType<>("parse", FormatWork.Parse.class, MatrixTasks::convert),
          new TaskType<>("merge", FormatWork.Merge.class, MatrixTasks::convert),
          new TaskType<>("inflate", FormatWork.Inflate.class, MatrixTasks::convert),
          new TaskType<>("slabs", FormatWork.CutSlabs.class, MatrixTasks::convert),
          new TaskType<>("writeArray", FormatWork.WriteArray.class, MatrixTasks::convert),
          new TaskType<>("expand", FormatWork.Expand.class, MatrixTasks::convert),
          new TaskType<>("writeEntries", FormatWork.WriteEntries.class, MatrixTasks::convert));

  private MatrixTasks() {}

  private static MultiplyRunner products(WorkerContext worker) {
    return worker.resource(MultiplyRunner.class, MultiplyRunner::new);
  }

  private static TaskResult convert(FormatWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    return new FormatRunner(worker.fileSystems(), worker.scratchDirectory()).run(work, attempt);
  }
}
