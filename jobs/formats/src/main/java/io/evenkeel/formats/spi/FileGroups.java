package io.evenkeel.formats.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * Puts neighbouring small files into one {@link InputSplit}, since a task for each would cost more.
 */
public final class FileGroups {
  private static final int MAX_FILES = 128;
  private static final long MIN_BYTES = 1 << 20;
  private static final long MAX_BYTES = 64 << 20;
  private static final int GROUPS_PER_WORKER = 4;

  private FileGroups() {}

  /** A divisible file stands alone. Others go together, but not so many that a worker is idle. */
  public static <F> List<List<F>> byBytes(
      List<F> files, ToLongFunction<F> bytes, Predicate<F> divisible, int workers) {
    long share = files.stream().mapToLong(bytes).sum() / GROUPS_PER_WORKER / workers;
    return byCost(
        files,
        file -> divisible.test(file) ? Double.POSITIVE_INFINITY : (double) bytes.applyAsLong(file),
        (double) Math.min(MAX_BYTES, Math.max(MIN_BYTES, share)));
  }

  /** Groups that cost at most so much. A file that costs more stands alone. */
  public static <F> List<List<F>> byCost(List<F> files, ToDoubleFunction<F> cost, double maxCost) {
    List<List<F>> groups = new ArrayList<>();
    List<F> open = List.of();
    double sum = 0;
    for (F file : files) {
      sum += cost.applyAsDouble(file);
      if (open.isEmpty() || open.size() == MAX_FILES || sum > maxCost) {
        open = new ArrayList<>();
        groups.add(open);
        sum = cost.applyAsDouble(file);
      }
      open.add(file);
    }
    return groups;
  }
}
