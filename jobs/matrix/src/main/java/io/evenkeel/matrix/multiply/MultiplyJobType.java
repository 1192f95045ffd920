package io.evenkeel.matrix.multiply;

import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.ProgressAmount;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.kernel.Kernels;
import io.evenkeel.matrix.operand.Operand;
import io.evenkeel.matrix.operand.Operands;
import io.evenkeel.matrix.product.ProductOperator;
import io.evenkeel.matrix.search.filter.PairCounts;
import io.evenkeel.matrix.write.DropIdsOperator;
import io.evenkeel.matrix.write.EntryColumns;
import io.evenkeel.matrix.write.Writing;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
  public List<TaskType<?>> taskTypes() {
    return Operands.TASK_TYPES;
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
                new ProgressAmount(Math.round(progress * flops), 0, flops, "GFLOP", 1_000_000_000));
  }

  @Override
  public boolean usesKernel(Map<String, Long> statistics) {
    return statistics.containsKey("flops");
  }

  @Override
  public List<String> summary(Map<String, Long> statistics, String kernels) {
    String used =
        PairCounts.areIn(statistics)
            ? String.join("; ", PairCounts.describe(statistics, kernels))
            : usesKernel(statistics) ? kernels : "";
    return used.isEmpty() ? List.of() : List.of("Kernel: " + used + ".");
  }

  @Override
  public Operator<ResultFile> graph(MultiplyRequest request) {
    EntrySelection selection = request.selection();
    Operator<MatrixHandle> c = selection == null ? product(request) : search(request, selection);
    OutputFormat format = request.format();
    if (request.listsEntries()) {
      return Writing.computedEntries(c, "c", format, EntryColumns.ENTRIES, request.names());
    }
    return format.writesBinary()
        ? new DropIdsOperator(c, format).map(matrix -> ResultFile.ofParts(matrix, format))
        : Writing.dense(c, "c", format, request.denseColumns(), request.names());
  }

  private static Operator<MatrixHandle> product(MultiplyRequest request) {
    Operands factors =
        load(request, Operand.ofColumnVectors(request.b(), "b", request.transposeB()));
    return ProductOperator.compute(
        factors.pair().map(pair -> spec(request, pair.first(), pair.second())));
  }

  /** A's rows are the queries, and B's columns the corpus. */
  private static Operator<MatrixHandle> search(MultiplyRequest request, EntrySelection selection) {
    return load(request, Operand.ofRowVectors(request.b(), "b", !request.transposeB()))
        .search(
            selection.criteria(request.cosine(), request.type()),
            selection.excludeSelf(),
            selection.int8())
        .matches();
  }

  private static Operands load(MultiplyRequest request, Operand b) {
    Operand a = Operand.ofRowVectors(request.a(), "a", request.transposeA());
    return new Operands(a, b, request.type(), request::checkShapes);
  }

  private static ProductSpec spec(MultiplyRequest request, MatrixHandle left, MatrixHandle right) {
    // A dense result that is a vector is a column.
    boolean flipped = request.a().shape().axes() == 1 && !request.listsEntries();
    MatrixHandle.Ids ids = new MatrixHandle.Ids(left.ids().rows(), right.ids().columns());
    return new ProductSpec(
        Factor.of(left),
        Factor.of(right),
        request.format().writesBinary()
            ? request.format()
            : OutputFormat.intermediate(request.type()),
        request.resultShape(left.shape().rows(), right.shape().columns()),
        request.cosine(),
        request.listsEntries(),
        flipped ? ids.transposed() : ids);
  }
}
