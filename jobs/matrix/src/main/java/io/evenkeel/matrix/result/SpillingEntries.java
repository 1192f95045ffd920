package io.evenkeel.matrix.result;

import io.evenkeel.common.files.FileIo;
import io.evenkeel.formats.matrix.SparseWriter;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Every entry, in the order of arrival. When a row's slots are full they go to a file on the local
 * disk, followed by the offset that is reserved for that row's next batch.
 */
final class SpillingEntries implements SelectedEntries {
  private final EntryBuffer slots;
  private final Path scratch;
  private final int batchBytes;
  private final int[] counts;
  private final long[] firstPlace;
  private final long[] nextPlace;
  private @Nullable FileChannel spill;
  private long spillBytes;

  SpillingEntries(EntryBuffer slots, int rows, Path scratch) {
    this.slots = slots;
    this.scratch = scratch;
    this.batchBytes = slots.perRow() * SelectedResult.SLOT_BYTES + Long.BYTES;
    this.counts = new int[rows];
    this.firstPlace = new long[rows];
    this.nextPlace = new long[rows];
  }

  @Override
  public boolean add(int row, int column, double value) throws IOException {
    int slot = counts[row] % slots.perRow();
    if (slot == 0 && counts[row] > 0) {
      spill(row);
    }
    slots.set(row, slot, column, value);
    counts[row]++;
    return true;
  }

  @Override
  public double threshold(int row) {
    return Double.NEGATIVE_INFINITY;
  }

  @Override
  public void drain(int row, SparseWriter writer) throws IOException {
    int left = counts[row];
    for (long place = firstPlace[row]; left > slots.perRow(); left -= slots.perRow()) {
      ByteBuffer batch = newBatch();
      while (batch.hasRemaining()) {
        if (file().read(batch, place + batch.position()) < 0) {
          throw new EOFException("The entries on the local disk end before byte " + place);
        }
      }
      write(new EntryBuffer(batch, slots.perRow()), 0, slots.perRow(), writer);
      place = batch.getLong(batchBytes - Long.BYTES);
    }
    write(slots, row, left, writer);
  }

  @Override
  public synchronized void close() throws IOException {
    if (spill != null) {
      spill.close();
    }
  }

  private static void write(EntryBuffer from, int row, int count, SparseWriter writer)
      throws IOException {
    for (int slot = 0; slot < count; slot++) {
      writer.add(from.column(row, slot), from.value(row, slot));
    }
  }

  private void spill(int row) throws IOException {
    if (counts[row] == slots.perRow()) {
      firstPlace[row] = allocateBatch();
      nextPlace[row] = firstPlace[row];
    }
    long place = nextPlace[row];
    nextPlace[row] = allocateBatch();
    ByteBuffer batch = newBatch().put(slots.bytes(row)).putLong(nextPlace[row]).flip();
    while (batch.hasRemaining()) {
      file().write(batch, place + batch.position());
    }
  }

  private ByteBuffer newBatch() {
    return ByteBuffer.allocate(batchBytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private synchronized long allocateBatch() {
    spillBytes += batchBytes;
    return spillBytes - batchBytes;
  }

  private synchronized FileChannel file() throws IOException {
    if (spill == null) {
      spill = FileIo.openTemporary(scratch, "entries");
    }
    return spill;
  }
}
