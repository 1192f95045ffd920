package io.evenkeel.matrix;

import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.WorkAmount;
import io.evenkeel.matrix.kernel.Kernels;
import io.evenkeel.matrix.pipeline.Multiplication;
import io.evenkeel.matrix.request.MultiplyRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code multiply}. */
public final class MultiplyJobType implements JobType<MultiplyRequest> {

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
    return Multiplication.plan(
        request,
        context.shape(),
        context.workers(),
        new PartedOutput(context.fileSystems(), context.jobId(), request.output()));
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return MatrixTasks.ALL;
  }

  @Override
  public Optional<KernelInfo> loadKernel(Path cacheDirectory) {
    return Optional.of(Kernels.load(cacheDirectory).info());
  }

  @Override
  public Optional<WorkAmount> amount(Map<String, Long> figures, double progress) {
    return Optional.ofNullable(figures.get("flops"))
        .map(flops -> new WorkAmount(Math.round(progress * flops), flops, "GFLOP", 1_000_000_000));
  }
}
