package io.evenkeel.matrix.result;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Counts the NaNs that an attempt writes to a dense result. A NaN in a factor fills a row or a
 * column, so values are counted only once one shows in a row's worth of them or in one of each row.
 * That keeps the cost far below that of writing them.
 */
public final class NanCounter {
  private static final TaskResult.Key<Long> KEY = new TaskResult.Key<>("nans", Long.class);

  private final ElementType type;
  private final long columns;
  private long unprobed;
  private long nans;

  public NanCounter(ElementType type, long columns) {
    this.type = type;
    this.columns = columns;
    this.unprobed = columns;
  }

  /** How many these attempts found between them. */
  public static long total(List<AcceptedResult> results) {
    return results.stream().mapToLong(done -> done.result().detail(KEY).orElse(0L)).sum();
  }

  /** Looks at the next values, which are all that remains in the buffer. */
  public void add(ByteBuffer next) {
    ByteBuffer values = next.slice().order(ByteOrder.LITTLE_ENDIAN);
    int length = values.remaining() / type.bytes();
    int ofFirstRow = (int) Math.min(length, unprobed);
    unprobed -= ofFirstRow;
    if (nans > 0 || count(values, ofFirstRow, 1) > 0 || count(values, length, columns) > 0) {
      nans += count(values, length, 1);
    }
  }

  public TaskResult addTo(TaskResult result) {
    return nans == 0 ? result : result.with(KEY, nans);
  }

  private int count(ByteBuffer values, int length, long step) {
    int found = 0;
    for (long i = 0; i < length; i += step) {
      found += Double.isNaN(type.get(values, (int) i * type.bytes())) ? 1 : 0;
    }
    return found;
  }
}
