package io.evenkeel.matrix.load;

import io.evenkeel.formats.matrix.IdWriter;
import java.io.IOException;
import java.util.Arrays;

/** Numbers ids in the order in which they first appear, and lists them in that order. */
final class IdDictionary {
  private static final int MAX_IDS = 1 << 18;
  private static final int MAX_BYTES = 4 << 20;

  private final IdWriter list;

  /** An open hash table of numbers, each plus one, below their ids' hashes. */
  private long[] slots = new long[1 << 10];

  private int[] starts = new int[slots.length];
  private byte[] bytes = new byte[1 << 12];
  private int count;

  IdDictionary(IdWriter list) {
    this.list = list;
  }

  int numberOf(byte[] id) throws IOException {
    int hash = hash(id);
    int slot = hash & (slots.length - 1);
    for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int number = (int) slots[slot] - 1;
      if ((int) (slots[slot] >> Integer.SIZE) == hash
          && Arrays.equals(bytes, starts[number], starts[number + 1], id, 0, id.length)) {
        return number;
      }
    }
    list.add(id);
    int end = starts[count] + id.length;
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, end + end / 2);
    }
    System.arraycopy(id, 0, bytes, starts[count], id.length);
    starts[++count] = end;
    slots[slot] = (long) hash << Integer.SIZE | count;
    if (2 * count > slots.length) {
      grow();
    }
    return count - 1;
  }

  int size() {
    return count;
  }

  boolean isFull() {
    return count == MAX_IDS || starts[count] >= MAX_BYTES;
  }

  /** Counts from 0 again, and lists each id anew. */
  void clear() {
    Arrays.fill(slots, 0);
    count = 0;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    starts = Arrays.copyOf(starts, slots.length);
    for (long taken : old) {
      int slot = (int) (taken >> Integer.SIZE) & (slots.length - 1);
      while (taken != 0 && slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] |= taken;
    }
  }

  private static int hash(byte[] id) {
    long hash = id.length;
    for (byte next : id) {
      hash = (hash + next) * 0x9E37_79B9_7F4A_7C15L;
    }
    return (int) (hash >>> Integer.SIZE);
  }
}
