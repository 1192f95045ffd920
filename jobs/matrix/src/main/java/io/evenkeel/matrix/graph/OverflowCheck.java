package io.evenkeel.matrix.graph;

import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import java.util.List;

/**
 * Finds the greatest magnitude among finite numbers that become infinite when they are stored as
 * float32. Each attempt that narrows an input's numbers has one, and so has its job.
 */
public final class OverflowCheck {
  private static final TaskResult.Key<Double> KEY = new TaskResult.Key<>("overflow", Double.class);

  private double greatest;

  /** Looks at a number that is about to be stored as this type. */
  public void add(double value, ElementType type) {
    if (type == ElementType.FLOAT32 && Float.isInfinite((float) value) && Double.isFinite(value)) {
      greatest = Math.max(greatest, Math.abs(value));
    }
  }

  /** Likewise at the first {@code count} of these. */
  public void add(double[] values, int count, ElementType type) {
    if (type == ElementType.FLOAT32) {
      for (int i = 0; i < count; i++) {
        add(values[i], type);
      }
    }
  }

  public TaskResult addTo(TaskResult result) {
    return greatest == 0 ? result : result.with(KEY, greatest);
  }

  /** Takes in what an attempt found. */
  void merge(TaskResult result) {
    greatest = Math.max(greatest, result.detail(KEY).orElse(0.0));
  }

  List<String> warnings() {
    return greatest == 0
        ? List.of()
        : List.of(
            "An input has numbers as large as %s, and those past float32's limit of %s became infinite. To keep them, use --dtype float64."
                .formatted(greatest, Float.MAX_VALUE));
  }
}
