package io.evenkeel.matrix;

import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.matrix.generate.GenerateRunner;
import io.evenkeel.matrix.load.LoadTasks;
import io.evenkeel.matrix.multiply.MultiplyRunner;
import io.evenkeel.matrix.multiply.SumRunner;
import io.evenkeel.matrix.work.GenerateWork;
import io.evenkeel.matrix.work.GramSumWork;
import io.evenkeel.matrix.work.GramWork;
import io.evenkeel.matrix.work.LengthWork;
import io.evenkeel.matrix.work.SegmentWork;
import io.evenkeel.matrix.work.SiftWork;
import io.evenkeel.matrix.work.SparseWork;
import io.evenkeel.matrix.work.StripeWork;
import io.evenkeel.matrix.work.SumWork;
import io.evenkeel.matrix.write.WriteTasks;
import java.util.List;
import java.util.stream.Stream;

/** The task types that matrix jobs share. */
final class MatrixTasks {
  private static final List<TaskType<?>> COMPUTE =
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
                  new GenerateRunner(worker.fileSystems()).run(work, attempt)));

  static final List<TaskType<?>> ALL =
      Stream.of(COMPUTE, LoadTasks.ALL, WriteTasks.ALL).flatMap(List::stream).toList();

  private MatrixTasks() {}

  private static MultiplyRunner products(WorkerContext worker) {
    return worker.resource(MultiplyRunner.class, MultiplyRunner::new);
  }
}
