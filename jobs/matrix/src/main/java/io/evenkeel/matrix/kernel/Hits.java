package io.evenkeel.matrix.kernel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * The entries of a product that may exceed their {@link HitLimits}, where native code can list
 * them. Each is a long that holds the entry, its row and its column, from the highest bits down.
 */
public final class Hits {
  /** For the native code, since a thread's stack may be small. */
  private static final int SCRATCH_BYTES = 1 << 18;

  /** Room for every entry of the largest product, and then the scratch memory. */
  public static final int BYTES =
      HitLimits.MAX_ROWS * HitLimits.MAX_COLUMNS * Long.BYTES + SCRATCH_BYTES;

  private final LongBuffer list;
  private int size;

  /** {@code memory} is direct, and has {@link #BYTES}. */
  public Hits(ByteBuffer memory) {
    this.list = memory.slice(0, BYTES).order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  public static int entryOf(long hit) {
    return (int) (hit >> Integer.SIZE);
  }

  public static int rowOf(long hit) {
    return (int) hit >>> Character.SIZE;
  }

  public static int columnOf(long hit) {
    return (char) hit;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public void add(int row, int column, int entry) {
    list.put(size++, (long) entry << Integer.SIZE | (long) row << Character.SIZE | column);
  }

  /** Copies as many as fit, from this one on, and returns how many. */
  public int copy(int first, long[] batch) {
    int count = Math.min(batch.length, size - first);
    list.get(first, batch, 0, count);
    return count;
  }

  LongBuffer memory() {
    return list;
  }

  void resize(int listed) {
    size = listed;
  }
}
