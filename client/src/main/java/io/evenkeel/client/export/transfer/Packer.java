package io.evenkeel.client.export.transfer;

import io.evenkeel.common.export.Entry;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns waiting files into shipments, in order: small files in batches, and large ones by block.
 */
final class Packer {
  private static final long LARGEST_SMALL_FILE = 4 << 20;
  private static final int MOST_FILES_IN_BATCH = 64;
  private static final long NOMINAL_BLOCK_BYTES = 128 << 20;
  private static final int MOST_BLOCKS_IN_PARCEL = 8192;

  private final Backlog backlog;
  private final long largestLease;
  private final boolean ordered;
  private final List<Delivery> batch = new ArrayList<>();
  private long batchBytes;

  /** The next file to pack, and how far into it the packing has come. */
  private @Nullable Delivery current;

  private long offset;
  private int block;

  Packer(Backlog backlog, long largestLease, boolean ordered) {
    this.backlog = backlog;
    this.largestLease = largestLease;
    this.ordered = ordered;
  }

  /** A batch that could still grow is held back, unless the workers are {@code idle}. */
  Optional<Shipment> next(boolean idle) {
    boolean complete = backlog.isComplete();
    while (true) {
      Delivery file = current != null ? current : backlog.poll();
      current = file;
      if (file == null) {
        return batch.isEmpty() || !(idle || complete) ? Optional.empty() : closeBatch();
      }
      if (!isSmall(file.entry())) {
        return batch.isEmpty() ? Optional.of(nextBlocks(file)) : closeBatch();
      }
      if (batch.size() == MOST_FILES_IN_BATCH
          || batchBytes + file.entry().length() > largestLease) {
        return closeBatch();
      }
      batch.add(file);
      batchBytes += file.entry().length();
      current = null;
    }
  }

  private boolean isSmall(Entry file) {
    return file.length() <= Math.min(LARGEST_SMALL_FILE, largestLease) && file.blocks().size() <= 1;
  }

  private Optional<Shipment> closeBatch() {
    Shipment shipment = Shipment.ofFiles(batch);
    batch.clear();
    batchBytes = 0;
    return Optional.of(shipment);
  }

  private Shipment nextBlocks(Delivery file) {
    Entry entry = file.entry();
    long end = ordered ? Math.min(entry.length(), offset + largestLease) : entry.length();
    List<RangeBatch.Block> blocks = new ArrayList<>();
    while (offset < end && blocks.size() < MOST_BLOCKS_IN_PARCEL) {
      // Past the listed blocks lies the end of an open file, or all of a file without locations.
      RangeBatch.Block stored =
          block < entry.blocks().size()
              ? entry.blocks().get(block)
              : new RangeBatch.Block(new Range(offset, offset + NOMINAL_BLOCK_BYTES), List.of());
      long to = Math.min(end, stored.range().to());
      blocks.add(new RangeBatch.Block(new Range(offset, to), stored.hosts()));
      offset = to;
      block += to == stored.range().to() ? 1 : 0;
    }
    if (offset == entry.length()) {
      current = null;
      offset = 0;
      block = 0;
    }
    return Shipment.ofBlocks(file, blocks);
  }
}
