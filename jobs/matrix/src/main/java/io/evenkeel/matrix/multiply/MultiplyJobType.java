package io.evenkeel.matrix.multiply;

import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.ProgressAmount;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.dense.SumRunner;
import io.evenkeel.matrix.dense.TiledRunner;
import io.evenkeel.matrix.gram.GramRunner;
import io.evenkeel.matrix.gram.GramSumRunner;
import io.evenkeel.matrix.graph.DryRun;
import io.evenkeel.matrix.graph.GraphJob;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.kernel.Kernels;
import io.evenkeel.matrix.load.LoadTasks;
import io.evenkeel.matrix.load.MatrixJobType;
import io.evenkeel.matrix.norm.NormRunner;
import io.evenkeel.matrix.search.Search;
import io.evenkeel.matrix.sparse.SparseProductRunner;
import io.evenkeel.matrix.topk.TopKRunner;
import io.evenkeel.matrix.write.ListColumns;
import io.evenkeel.matrix.write.LostIds;
import io.evenkeel.matrix.write.WriteTasks;
import io.evenkeel.matrix.write.Writing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code multiply}. */
public final class MultiplyJobType implements MatrixJobType<MultiplyRequest> {

  @Override
  public String name() {
    return "multiply";
  }

  @Override
  public Class<MultiplyRequest> requestClass() {
    return MultiplyRequest.class;
  }

  @Override
  public Job plan(MultiplyRequest request, JobContext context) {
    return new GraphJob(
        graph(request), request.inputs(), request.output(), request.minResultBytes(), context);
  }

  /**
   * The plan for inputs as they are expected to be.
   *
   * @throws BadInputException if the product could not be computed
   */
  public static DryRun dryRun(MultiplyRequest request, WorkerShape shape, int workers) {
    return new OperatorGraph<>(graph(request), request.output().path(), shape, workers).dryRun();
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    List<TaskType<?>> products =
        List.of(
            NormRunner.TASK_TYPE,
            TiledRunner.STRIPE_TASK_TYPE,
            TiledRunner.SEGMENT_TASK_TYPE,
            SumRunner.TASK_TYPE,
            GramRunner.TASK_TYPE,
            GramSumRunner.TASK_TYPE,
            TopKRunner.TASK_TYPE,
            SparseProductRunner.TASK_TYPE);
    return Stream.of(LoadTasks.ALL, products, Search.TASK_TYPES, WriteTasks.ALL)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Optional<KernelInfo> loadKernel(Path cacheDirectory) {
    return Optional.of(Kernels.load(cacheDirectory).info());
  }

  @Override
  public Optional<ProgressAmount> amount(Map<String, Long> statistics, double progress) {
    return Optional.ofNullable(statistics.get("flops"))
        .map(
            flops ->
                new ProgressAmount(Math.round(progress * flops), flops, "GFLOP", 1_000_000_000));
  }

  private static Operator<ResultFile> graph(MultiplyRequest request) {
    Operands operands = Operands.load(request.left(), request.right(), request.type());
    Operator<MatrixHandle> c =
        ProductOperator.compute(new PlanOperator(request, operands.first(), operands.second()));
    OutputFormat format = request.format();
    if (request.listed() != null) {
      return Writing.entries(c, "c", format, ListColumns.ENTRIES, request.names());
    }
    return NpyFormat.isPlain(format)
        ? new LostIds(c, format).map(ResultFile::ofNpyParts)
        : Writing.dense(c, "c", format, request.denseColumns(), request.names());
  }
}
