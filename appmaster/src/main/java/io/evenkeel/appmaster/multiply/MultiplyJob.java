package io.evenkeel.appmaster.multiply;

import io.evenkeel.appmaster.commit.DenseOutput;
import io.evenkeel.appmaster.job.Accepted;
import io.evenkeel.appmaster.job.Job;
import io.evenkeel.appmaster.job.Task;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.common.job.MultiplyRequest;
import io.evenkeel.common.work.WorkerShape;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Computes the product of two {@code .npy} files and publishes it as a third. */
public final class MultiplyJob implements Job {
  private final List<PinnedFile> inputs;
  private final ProductStages stages;
  private final DenseOutput output;

  public MultiplyJob(MultiplyRequest request, WorkerShape shape, int workers, DenseOutput output) {
    this.inputs = List.of(request.a().file(), request.b().file());
    this.stages =
        new ProductStages(
            ProductPlan.of(ProductSpec.of(request), shape, workers, output.result().directory()));
    this.output = output;
  }

  @Override
  public List<Task> firstTasks() {
    return stages.firstTasks();
  }

  @Override
  public List<Task> onAccepted(Accepted accepted) {
    List<Task> next = stages.onAccepted(accepted);
    if (stages.isDone()) {
      stages.denseParts().forEach(output::add);
    }
    return next;
  }

  @Override
  public double totalUnitSeconds() {
    return stages.totalUnitSeconds();
  }

  @Override
  public Map<String, Long> figures() {
    return stages.figures();
  }

  @Override
  public void prepare() throws IOException {
    output.prepare();
  }

  @Override
  public void commit() throws IOException {
    output.commit(inputs);
  }

  @Override
  public void cleanUp() throws IOException {
    output.cleanUp();
  }
}
