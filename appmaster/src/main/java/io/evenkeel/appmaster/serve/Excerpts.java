package io.evenkeel.appmaster.serve;

import io.evenkeel.common.export.Entry;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.serve.Excerpt;
import java.util.ArrayList;
import java.util.List;

/** Cuts ranges of a file at its blocks. */
final class Excerpts {
  private static final long NOMINAL_BLOCK_BYTES = 128 << 20;

  private Excerpts() {}

  /** All that follows an offset, which may be nothing. */
  static Excerpt from(Entry entry, long offset) {
    List<Excerpt.Part> parts =
        offset < entry.length()
            ? List.of(part("", entry, new Range(offset, entry.length())))
            : List.of();
    return new Excerpt(entry.file(), parts, "");
  }

  static Excerpt.Part part(String heading, Entry entry, Range range) {
    List<RangeBatch.Block> blocks = new ArrayList<>();
    long at = range.from();
    for (RangeBatch.Block stored : entry.blocks()) {
      long to = Math.min(range.to(), stored.range().to());
      if (at < to) {
        blocks.add(new RangeBatch.Block(new Range(at, to), stored.hosts()));
        at = to;
      }
    }
    // Past the listed blocks lies the end of an open file, or all of a file without locations.
    for (; at < range.to(); at += NOMINAL_BLOCK_BYTES) {
      Range rest = new Range(at, Math.min(range.to(), at + NOMINAL_BLOCK_BYTES));
      blocks.add(new RangeBatch.Block(rest, List.of()));
    }
    return new Excerpt.Part(heading, blocks);
  }
}
