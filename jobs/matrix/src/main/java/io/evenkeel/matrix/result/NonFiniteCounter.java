package io.evenkeel.matrix.result;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Counts the NaNs and infinities that an attempt writes to a result. */
public final class NonFiniteCounter {
  private static final TaskResult.Key<Long> KEY = new TaskResult.Key<>("nonFinite", Long.class);

  private final ElementType type;
  private long count;

  public NonFiniteCounter(ElementType type) {
    this.type = type;
  }

  /** How many these attempts found between them. */
  public static long total(List<AcceptedResult> results) {
    return results.stream().mapToLong(done -> done.result().detail(KEY).orElse(0L)).sum();
  }

  /** What the user should know of a computed result that has so many among its entries. */
  public static List<String> warnings(long count, long entries, ElementType type) {
    if (count == 0) {
      return List.of();
    }
    return List.of(
        "The result has NaN or an infinity in %s of its %s entries. These come from such values in an input, or from numbers too large for %s. For missing values, use --missing zero or --missing drop%s."
            .formatted(
                Quantities.number(count),
                Quantities.number(entries),
                type,
                type == ElementType.FLOAT32 ? "; for large ones, --dtype float64" : ""));
  }

  public void add(double value) {
    count += Double.isFinite(value) ? 0 : 1;
  }

  /** Looks at the next values, which are all that remains in the buffer. */
  public void add(ByteBuffer next) {
    ByteBuffer values = next.slice().order(ByteOrder.LITTLE_ENDIAN);
    int wordBytes = values.limit() & -Long.BYTES;
    for (int at = areFinite(values, wordBytes) ? wordBytes : 0;
        at < values.limit();
        at += type.bytes()) {
      add(type.get(values, at));
    }
  }

  public TaskResult addTo(TaskResult result) {
    return count == 0 ? result : result.with(KEY, count);
  }

  /** Adding 1 to an exponent carries into the sign only if the exponent is all ones. */
  private boolean areFinite(ByteBuffer values, int bytes) {
    boolean single = type == ElementType.FLOAT32;
    long exponents = single ? 0x7f80_0000_7f80_0000L : 0x7ff0_0000_0000_0000L;
    long ones = exponents & ~(exponents << 1);
    long sums = 0;
    for (int at = 0; at < bytes; at += Long.BYTES) {
      sums |= (values.getLong(at) & exponents) + ones;
    }
    return (sums & ~exponents) == 0;
  }
}
