package io.evenkeel.appmaster.multiply;

import io.evenkeel.appmaster.commit.DenseOutput;
import io.evenkeel.appmaster.job.Accepted;
import io.evenkeel.appmaster.job.Job;
import io.evenkeel.appmaster.job.Task;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Computes a product in stripes of rows, or in segments of the inner dimension and then a sum. */
public final class MultiplyJob implements Job {
  private final MultiplyPlan plan;
  private final DenseOutput output;
  private final List<Task> firstTasks;

  /** By segment, so that the order of the sum owes nothing to timing. */
  private final NavigableMap<Long, String> partials = new TreeMap<>();

  public MultiplyJob(MultiplyPlan plan, DenseOutput output) {
    this.plan = plan;
    this.output = output;
    this.firstTasks = plan.multiplyTask(output.result()).stream().toList();
  }

  @Override
  public List<Task> firstTasks() {
    return firstTasks;
  }

  @Override
  public List<Task> onAccepted(Accepted accepted) {
    if (plan.segments() == 1) {
      output.add(accepted, plan.columns());
      return List.of();
    }
    if (partials.size() == plan.segments()) {
      output.add(accepted, 1);
      return List.of();
    }
    partials.put(accepted.range().from(), accepted.attemptId());
    return partials.size() < plan.segments()
        ? List.of()
        : List.of(plan.sumTask(List.copyOf(partials.values()), output.result()));
  }

  @Override
  public double totalUnitSeconds() {
    return plan.sumUnitSeconds()
        + firstTasks.stream()
            .mapToDouble(task -> task.range().length() * task.stage().unitSeconds())
            .sum();
  }

  @Override
  public Map<String, Long> figures() {
    return plan.productFigures();
  }

  @Override
  public void prepare() throws IOException {
    output.prepare();
  }

  @Override
  public void commit() throws IOException {
    output.commit(plan.inputs());
  }

  @Override
  public void cleanUp() throws IOException {
    output.cleanUp();
  }
}
