package io.evenkeel.formats.parquet;

import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;

/**
 * Stores each key's value once in a chunk's dictionary, and its index there for every row. So a
 * value is looked up once in a chunk, and is never hashed. Keys must fit in 32 bits.
 */
final class DictionaryColumnWriter implements FlatColumnWriter {
  private static final int FIRST_SLOTS = 1 << 10;

  private final Values values;
  private final PlainValues dictionary;
  private final ChunkBuffer chunk;
  private final int[] indices = new int[PAGE_ROWS];
  private final ByteBuffer page =
      ByteBuffer.allocate(1 + HybridEncoder.maxBytes(PAGE_ROWS)).order(ByteOrder.LITTLE_ENDIAN);

  /** A hash table. A slot has a key above its index plus 1, or is 0. */
  private long[] slots = new long[FIRST_SLOTS];

  private int pageRows;

  DictionaryColumnWriter(SchemaElement field, Values values) {
    this.values = values;
    this.dictionary = new PlainValues(field);
    this.chunk = new ChunkBuffer(field.getType(), List.of(field.getName()));
  }

  @Override
  public void add(long[] keys, int count) throws IOException {
    if (pageRows + count > PAGE_ROWS) {
      endPage();
    }
    for (int i = 0; i < count; i++) {
      int slot = slotOf((int) keys[i]);
      indices[pageRows++] = slots[slot] == 0 ? insert(slot, keys[i]) : (int) slots[slot] - 1;
    }
  }

  @Override
  public long heldBytes() {
    return chunk.storedBytes() + dictionary.bytes() + (long) slots.length * Long.BYTES;
  }

  @Override
  public ColumnMetaData writeChunk(PartOutput out, long offset) throws IOException {
    if (pageRows > 0) {
      endPage();
    }
    int size = dictionary.count();
    chunk.addDictionary(dictionary.endPage(), size, Encoding.PLAIN_DICTIONARY);
    slots = new long[FIRST_SLOTS];
    return chunk.writeTo(out, offset).setStatistics(dictionary.endChunk());
  }

  /** The key's slot, or the empty one where it belongs. */
  private int slotOf(int key) {
    int mask = slots.length - 1;
    int slot = (key * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
    while (slots[slot] != 0 && keyOf(slots[slot]) != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int insert(int slot, long key) throws IOException {
    values.add(key, dictionary);
    slots[slot] = key << Integer.SIZE | dictionary.count();
    if (2 * dictionary.count() > slots.length) {
      grow();
    }
    return dictionary.count() - 1;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long entry : old) {
      if (entry != 0) {
        slots[slotOf(keyOf(entry))] = entry;
      }
    }
  }

  private void endPage() {
    int width = Integer.SIZE - Integer.numberOfLeadingZeros(dictionary.count());
    HybridEncoder.encode(indices, pageRows, width, page.clear().put((byte) width));
    chunk.addData(page.flip(), pageRows, Encoding.PLAIN_DICTIONARY);
    pageRows = 0;
  }

  private static int keyOf(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }
}
