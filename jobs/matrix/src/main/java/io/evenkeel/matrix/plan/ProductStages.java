package io.evenkeel.matrix.plan;

import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.work.Scaling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A product's way through a job: measuring the vectors, multiplying, and summing partial products,
 * where its plan has each. Like a {@link Job}, it does no I/O.
 */
public final class ProductStages {
  private enum Step {
    MEASURING,
    MULTIPLYING,
    FINISHING
  }

  private final ProductPlan plan;
  private final List<Task> firstTasks;
  private final double totalUnitSeconds;

  /** Those of the present step. */
  private final List<Accepted> results = new ArrayList<>();

  private Step step;
  private long unitsLeft;

  public ProductStages(ProductPlan plan) {
    this.plan = plan;
    List<Task> measuring = plan.measuring().tasks();
    List<Task> multiplying = plan.method().tasks(Scaling.NONE);
    this.totalUnitSeconds =
        Stream.of(measuring.stream(), multiplying.stream(), plan.method().sum(List.of()).stream())
            .flatMap(tasks -> tasks)
            .mapToDouble(task -> (double) task.range().length() * task.stage().unitSeconds())
            .sum();
    this.step = measuring.isEmpty() ? Step.MULTIPLYING : Step.MEASURING;
    this.firstTasks = measuring.isEmpty() ? multiplying : measuring;
    this.unitsLeft = units(firstTasks);
  }

  /** Whether a stage of this name is one of a product's. */
  public boolean owns(String stage) {
    return stage.startsWith("multiply");
  }

  public List<Task> firstTasks() {
    return firstTasks;
  }

  /** Takes note of a result and returns the tasks that it makes possible. */
  public List<Task> onAccepted(Accepted accepted) {
    results.add(accepted);
    unitsLeft -= accepted.range().length();
    if (unitsLeft > 0) {
      return List.of();
    }
    // So that the order of a sum owes nothing to timing.
    results.sort(Comparator.comparingLong(result -> result.range().from()));
    List<Task> next =
        switch (step) {
          case MEASURING -> plan.method().tasks(plan.measuring().scaling(results));
          case MULTIPLYING ->
              plan.method().sum(results.stream().map(Accepted::attemptId).toList()).stream()
                  .toList();
          case FINISHING -> List.of();
        };
    if (!next.isEmpty()) {
      step = step == Step.MEASURING ? Step.MULTIPLYING : Step.FINISHING;
      results.clear();
      unitsLeft = units(next);
    }
    return next;
  }

  public boolean isDone() {
    return unitsLeft == 0;
  }

  public double totalUnitSeconds() {
    return totalUnitSeconds;
  }

  public Map<String, Long> figures() {
    return plan.productFigures();
  }

  /**
   * The attempts whose parts, in this order, are a finished dense result. An empty one has none.
   */
  public List<Accepted> denseParts() {
    return results.stream().filter(accepted -> accepted.result().bytesWritten() > 0).toList();
  }

  /** A finished selection. */
  public SparseMatrix sparseResult() {
    Problem problem = plan.problem();
    List<SparsePart> parts = new ArrayList<>();
    for (Accepted accepted : results) {
      accepted.result().detail(SparsePart.KEY).ifPresent(parts::add);
    }
    if (problem.columns() == 0) {
      for (long row = 0; row < problem.rows(); row += SparsePart.MOST_ROWS) {
        parts.add(
            new SparsePart("", row, (int) Math.min(SparsePart.MOST_ROWS, problem.rows() - row), 0));
      }
    }
    return new SparseMatrix(
        problem.rows(), problem.columns(), problem.type(), problem.result().directory(), parts);
  }

  private static long units(List<Task> tasks) {
    return tasks.stream().mapToLong(task -> task.range().length()).sum();
  }
}
