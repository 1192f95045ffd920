package io.evenkeel.matrix.search.match;

import io.evenkeel.formats.matrix.SparseWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/** Each query's best matches, off the Java heap, in a binary heap with the worst on top. */
final class TopKMatches implements Matches {
  static final int SLOT_BYTES = Double.BYTES + Integer.BYTES;

  /** Enough for {@link Criteria#MAX_K}. */
  private static final int SLOT_BITS = 20;

  private static final long SLOT_MASK = (1 << SLOT_BITS) - 1;

  private final Criteria criteria;
  private final int slots;
  private final DoubleBuffer scores;
  private final IntBuffer matches;
  private final int[] counts;

  TopKMatches(Criteria criteria, int queries, int slots, ByteBuffer memory) {
    int entries = queries * slots;
    this.criteria = criteria;
    this.slots = slots;
    this.scores = memory.asDoubleBuffer();
    this.matches =
        memory
            .slice(entries * Double.BYTES, entries * Integer.BYTES)
            .order(memory.order())
            .asIntBuffer();
    this.counts = new int[queries];
  }

  @Override
  public boolean add(int query, int match, double score) {
    int top = query * slots;
    if (counts[query] < slots) {
      set(top + counts[query]++, match, score);
      if (counts[query] == slots) {
        makeHeap(top, slots);
      }
    } else if (beats(match, score, top)) {
      siftDown(top, 0, slots, match, score);
    } else {
      return false;
    }
    return true;
  }

  @Override
  public double minScore(int query) {
    return counts[query] < slots ? criteria.minScore() : scores.get(query * slots);
  }

  @Override
  public void write(int queries, SparseWriter writer, Runnable onRow) throws IOException {
    long[] keys = new long[slots];
    for (int query = 0; query < queries; query++) {
      write(query * slots, counts[query], keys, writer);
      writer.endRow();
      onRow.run();
    }
  }

  @Override
  public void close() {}

  /**
   * Sorts plain longs, which is far quicker than emptying the heap. A key is the high bits of a
   * score and its slot. Where those bits tie, it becomes the low bits and the match.
   */
  private void write(int top, int count, long[] keys, SparseWriter writer) throws IOException {
    for (int slot = 0; slot < count; slot++) {
      keys[slot] = (descending(top + slot) & ~SLOT_MASK) | slot;
    }
    Arrays.sort(keys, 0, count);
    for (int from = 0, to = 0; from < count; from = to) {
      long high = keys[from] & ~SLOT_MASK;
      for (; to < count && (keys[to] & ~SLOT_MASK) == high; to++) {
        int slot = top + (int) (keys[to] & SLOT_MASK);
        keys[to] = (descending(slot) & SLOT_MASK) << Integer.SIZE | matches.get(slot);
      }
      if (to - from > 1) {
        Arrays.sort(keys, from, to);
      }
      for (int i = from; i < to; i++) {
        double score = SortableBits.toDouble(~(high | keys[i] >>> Integer.SIZE));
        writer.add((int) keys[i], criteria.metric().shown(score));
      }
    }
  }

  /** Adding zero takes the sign from a zero, which ties with the other. */
  private long descending(int slot) {
    return ~SortableBits.of(scores.get(slot) + 0.0);
  }

  private void makeHeap(int top, int size) {
    for (int node = size / 2 - 1; node >= 0; node--) {
      siftDown(top, node, size, matches.get(top + node), scores.get(top + node));
    }
  }

  /** Replaces a node of a heap of this size. */
  private void siftDown(int top, int from, int size, int match, double score) {
    int node = from;
    for (int child = 2 * node + 1; child < size; child = 2 * node + 1) {
      if (child + 1 < size
          && beats(matches.get(top + child), scores.get(top + child), top + child + 1)) {
        child++;
      }
      if (!beats(match, score, top + child)) {
        break;
      }
      set(top + node, matches.get(top + child), scores.get(top + child));
      node = child;
    }
    set(top + node, match, score);
  }

  private boolean beats(int match, double score, int slot) {
    double other = scores.get(slot);
    return score > other || (score == other && match < matches.get(slot));
  }

  private void set(int slot, int match, double score) {
    matches.put(slot, match);
    scores.put(slot, score);
  }
}
