package io.evenkeel.matrix.result;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;

/** Looks through a block's memory for the few entries that are large enough. */
interface ThresholdScanner {
  /** The index of the first entry in this range that reaches the threshold, or else its end. */
  int next(int from, int to, double threshold);

  static ThresholdScanner in(Block block) {
    return block.type() == ElementType.FLOAT64
        ? new InDoubles(block.data().asDoubleBuffer())
        : new InFloats(block.data().asFloatBuffer(), block.data().asLongBuffer());
  }

  record InDoubles(DoubleBuffer entries) implements ThresholdScanner {
    @Override
    public int next(int from, int to, double threshold) {
      for (int i = from; i < to; i++) {
        if (entries.get(i) >= threshold) {
          return i;
        }
      }
      return to;
    }
  }

  record InFloats(FloatBuffer entries, LongBuffer pairs) implements ThresholdScanner {
    private static final int GROUP = 16;
    private static final long SIGNS = 0x8000_0000_8000_0000L;

    @Override
    public int next(int from, int to, double threshold) {
      float nearest = (float) threshold;
      float rounded = nearest < threshold ? Math.nextUp(nearest) : nearest;
      int start = from;
      while (rounded > 0 && to - start > GROUP) {
        if (start % 2 == 0) {
          start = 2 * skip(start / 2, to / 2, rounded);
        }
        int end = Math.min(to, (start + GROUP) & ~1);
        start = compare(start, end, rounded);
        if (start < end) {
          return start;
        }
      }
      return compare(start, to, rounded);
    }

    /**
     * Skips groups in which nothing reaches a positive threshold, two entries to an instruction.
     * Positive floats are ordered as their bits are, so adding the threshold's distance from the
     * sign bit carries into that bit.
     */
    private int skip(int fromPair, int toPair, float threshold) {
      long offset = (0x8000_0000L - Float.floatToRawIntBits(threshold)) * 0x1_0000_0001L;
      int pair = fromPair;
      for (; pair <= toPair - GROUP / 2; pair += GROUP / 2) {
        long reached =
            carries(pair, offset)
                | carries(pair + 1, offset)
                | carries(pair + 2, offset)
                | carries(pair + 3, offset)
                | carries(pair + 4, offset)
                | carries(pair + 5, offset)
                | carries(pair + 6, offset)
                | carries(pair + 7, offset);
        if ((reached & SIGNS) != 0) {
          break;
        }
      }
      return pair;
    }

    private long carries(int pair, long offset) {
      long bits = pairs.get(pair);
      return ((bits & ~SIGNS) + offset) & ~bits;
    }

    private int compare(int from, int to, float threshold) {
      for (int i = from; i < to; i++) {
        if (entries.get(i) >= threshold) {
          return i;
        }
      }
      return to;
    }
  }
}
