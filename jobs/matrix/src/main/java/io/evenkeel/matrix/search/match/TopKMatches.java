package io.evenkeel.matrix.search.match;

import io.evenkeel.formats.matrix.SparseWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/** Each query's best matches, off the Java heap, in a binary heap with the worst on top. */
final class TopKMatches implements Matches {
  static final int SLOT_BYTES = Double.BYTES + Integer.BYTES;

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
    MatchSorter sorter = new MatchSorter(criteria, slots, writer);
    for (int query = 0; query < queries; query++) {
      int top = query * slots;
      sorter.writeRow(counts[query], i -> matches.get(top + i), i -> scores.get(top + i));
      onRow.run();
    }
  }

  @Override
  public void close() {}

  private void makeHeap(int top, int size) {
    for (int node = size / 2 - 1; node >= 0; node--) {
      siftDown(top, node, size, matches.get(top + node), scores.get(top + node));
    }
  }

  /** Replaces a node of a heap of this size. */
  private void siftDown(int top, int from, int size, int match, double score) {
    int node = from;
    for (int child = 2 * node + 1; child < size; child = 2 * node + 1) {
      if (child + 1 < size) {
        child += worseOfTwo(top + child);
      }
      if (!beats(match, score, top + child)) {
        break;
      }
      set(top + node, matches.get(top + child), scores.get(top + child));
      node = child;
    }
    set(top + node, match, score);
  }

  /** 0 or 1, for this slot or the next. Only a tie takes a branch, since either is as likely. */
  private int worseOfTwo(int slot) {
    double first = scores.get(slot);
    double second = scores.get(slot + 1);
    if (first == second) {
      return matches.get(slot) < matches.get(slot + 1) ? 1 : 0;
    }
    return (int) (Double.doubleToRawLongBits(second - first) >>> 63);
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
