package io.evenkeel.matrix.multiply;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;

/** Looks through a block's memory for the few entries that are large enough. */
interface Finder {
  /** The index of the first entry in this range that reaches the bar, or else its end. */
  int next(int from, int to, double bar);

  static Finder in(Block block) {
    return block.type() == ElementType.FLOAT64
        ? new InDoubles(block.data().asDoubleBuffer())
        : new InFloats(block.data().asFloatBuffer(), block.data().asLongBuffer());
  }

  record InDoubles(DoubleBuffer entries) implements Finder {
    @Override
    public int next(int from, int to, double bar) {
      for (int i = from; i < to; i++) {
        if (entries.get(i) >= bar) {
          return i;
        }
      }
      return to;
    }
  }

  record InFloats(FloatBuffer entries, LongBuffer pairs) implements Finder {
    private static final int GROUP = 16;
    private static final long SIGNS = 0x8000_0000_8000_0000L;

    @Override
    public int next(int from, int to, double bar) {
      float nearest = (float) bar;
      float least = nearest < bar ? Math.nextUp(nearest) : nearest;
      int start = from;
      while (least > 0 && to - start > GROUP) {
        if (start % 2 == 0) {
          start = 2 * skip(start / 2, to / 2, least);
        }
        int end = Math.min(to, (start + GROUP) & ~1);
        start = compare(start, end, least);
        if (start < end) {
          return start;
        }
      }
      return compare(start, to, least);
    }

    /**
     * Passes over groups in which nothing reaches a positive bar, two entries to an instruction.
     * Positive floats are ordered as their bits are, so adding what the bar lacks to the sign bit
     * carries into it.
     */
    private int skip(int fromPair, int toPair, float bar) {
      long lack = (0x8000_0000L - Float.floatToRawIntBits(bar)) * 0x1_0000_0001L;
      int pair = fromPair;
      for (; pair <= toPair - GROUP / 2; pair += GROUP / 2) {
        long reached =
            carries(pair, lack)
                | carries(pair + 1, lack)
                | carries(pair + 2, lack)
                | carries(pair + 3, lack)
                | carries(pair + 4, lack)
                | carries(pair + 5, lack)
                | carries(pair + 6, lack)
                | carries(pair + 7, lack);
        if ((reached & SIGNS) != 0) {
          break;
        }
      }
      return pair;
    }

    private long carries(int pair, long lack) {
      long bits = pairs.get(pair);
      return ((bits & ~SIGNS) + lack) & ~bits;
    }

    private int compare(int from, int to, float bar) {
      for (int i = from; i < to; i++) {
        if (entries.get(i) >= bar) {
          return i;
        }
      }
      return to;
    }
  }
}
