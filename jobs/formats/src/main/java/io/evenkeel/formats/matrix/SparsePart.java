package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.TaskResult;

/**
 * Consecutive rows of a {@link SparseMatrix}, in one file that is written from front to back. All
 * its numbers are little-endian:
 *
 * <ol>
 *   <li>{@link #MAGIC}, whose last byte is the version;
 *   <li>the entries, row by row, each a 32-bit column and then a value;
 *   <li>for each row, and once more for the end, the 64-bit count of the entries before it.
 * </ol>
 *
 * @param name its file, in the matrix's directory. A part without entries needs none
 */
public record SparsePart(
    @JsonProperty("name") String name,
    @JsonProperty("firstRow") long firstRow,
    @JsonProperty("rows") int rows,
    @JsonProperty("entries") long entries) {
  public static final TaskResult.Key<SparsePart> KEY =
      new TaskResult.Key<>("sparsePart", SparsePart.class);

  /** A writer keeps each row's count on the heap. */
  public static final int MAX_ROWS = 1 << 21;

  /** The bytes of "EKROWS", 0 and 1. */
  static final long MAGIC = 0x0100_5357_4F52_4B45L;

  public long endRow() {
    return firstRow + rows;
  }

  /** The length of its file. */
  public long bytes(ElementType type) {
    return countOffset(rows + 1, type);
  }

  static int entryBytes(ElementType type) {
    return Integer.BYTES + type.bytes();
  }

  static long entryOffset(long entry, ElementType type) {
    return Long.BYTES + entry * entryBytes(type);
  }

  long countOffset(int row, ElementType type) {
    return entryOffset(entries, type) + (long) row * Long.BYTES;
  }
}
