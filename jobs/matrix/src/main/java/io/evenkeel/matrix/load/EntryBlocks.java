package io.evenkeel.matrix.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes entries that have ids, in blocks. A block lists its distinct ids once, so that far fewer
 * than two for each entry have to be sorted. An entry is then the 32-bit places of its row and its
 * column in those lists, and a float64, all little-endian.
 */
final class EntryBlocks {
  static final int ENTRY_BYTES = 2 * Integer.BYTES + Double.BYTES;

  private static final int MAX_ENTRIES = 1 << 22;

  /** How many entries a block has, and how many ids it adds to each list. */
  record Block(
      @JsonProperty("entries") int entries,
      @JsonProperty("rows") int rows,
      @JsonProperty("columns") int columns) {}

  private final PartOutput out;
  private final IdDictionary rows;
  private final IdDictionary columns;
  private final List<Block> blocks = new ArrayList<>();
  private int entries;

  EntryBlocks(PartOutput out, IdWriter rowIds, IdWriter columnIds) {
    this.out = out;
    this.rows = new IdDictionary(rowIds);
    this.columns = new IdDictionary(columnIds);
  }

  void add(byte[] row, byte[] column, double value) throws IOException {
    out.int32(rows.numberOf(row));
    out.int32(columns.numberOf(column));
    out.int64(Double.doubleToRawLongBits(value));
    if (++entries == MAX_ENTRIES || rows.isFull() || columns.isFull()) {
      endBlock();
    }
  }

  List<Block> finish() {
    if (entries > 0) {
      endBlock();
    }
    return blocks;
  }

  private void endBlock() {
    blocks.add(new Block(entries, rows.size(), columns.size()));
    entries = 0;
    rows.clear();
    columns.clear();
  }
}
