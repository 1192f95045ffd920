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
 *   <li>an index with a slot for each row that has entries: its 32-bit number within the part, and
 *       the 64-bit count of the entries before it.
 * </ol>
 *
 * <p>So an empty row takes no room: the rows are doubly compressed (DCSR).
 *
 * @param name its file, in the matrix's directory. A part without entries needs none
 * @param filledRows how many of its rows have entries
 * @param unusedEntries how many more follow its entries in the file, of rows that were taken back
 */
public record SparsePart(
    @JsonProperty("name") String name,
    @JsonProperty("firstRow") long firstRow,
    @JsonProperty("rows") int rows,
    @JsonProperty("filledRows") int filledRows,
    @JsonProperty("entries") long entries,
    @JsonProperty("unusedEntries") long unusedEntries) {
  public static final TaskResult.Key<SparsePart> KEY =
      new TaskResult.Key<>("sparsePart", SparsePart.class);

  public static final int SLOT_BYTES = Integer.BYTES + Long.BYTES;

  /** The bytes of "EKROWS", 0 and 2. */
  static final long MAGIC = 0x0200_5357_4F52_4B45L;

  public SparsePart(String name, long firstRow, int rows, int filledRows, long entries) {
    this(name, firstRow, rows, filledRows, entries, 0);
  }

  /** The same file, as the rows from another one on. */
  public SparsePart movedTo(long row) {
    return new SparsePart(name, row, rows, filledRows, entries, unusedEntries);
  }

  public long endRow() {
    return firstRow + rows;
  }

  /** The length of its file. */
  public long bytes(ElementType type) {
    return slotOffset(filledRows, type);
  }

  public static int entryBytes(ElementType type) {
    return Integer.BYTES + type.bytes();
  }

  static long entryOffset(long entry, ElementType type) {
    return Long.BYTES + entry * entryBytes(type);
  }

  long slotOffset(int slot, ElementType type) {
    return entryOffset(entries + unusedEntries, type) + (long) slot * SLOT_BYTES;
  }
}
