package io.evenkeel.container.multiply;

import io.evenkeel.common.matrix.ElementType;
import io.evenkeel.container.kernel.Block;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/** Looks through a block's memory for the few entries that are large enough. */
interface Finder {
  /** The index of the first entry in this range that reaches the bar, or else its end. */
  int next(int from, int to, double bar);

  static Finder in(Block block) {
    return block.type() == ElementType.FLOAT64
        ? new InDoubles(block.data().asDoubleBuffer())
        : new InFloats(block.data().asFloatBuffer());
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

  record InFloats(FloatBuffer entries) implements Finder {
    @Override
    public int next(int from, int to, double bar) {
      float nearest = (float) bar;
      float least = nearest < bar ? Math.nextUp(nearest) : nearest;
      for (int i = from; i < to; i++) {
        if (entries.get(i) >= least) {
          return i;
        }
      }
      return to;
    }
  }
}
