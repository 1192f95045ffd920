package io.evenkeel.matrix.result;

import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseWriter;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.TaskContext;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Writes a stripe's nonzero entries as a sparse part. Threads may bring different rows at once.
 *
 * <p>Each row has a batch of entries in memory. A full one goes to a file on the local disk,
 * followed by the offset that is reserved for that row's next batch.
 */
public final class NonzeroSink implements TileSink {
  /** A column and a float64. */
  private static final int ENTRY_BYTES = Integer.BYTES + Double.BYTES;

  private static final int MAX_BATCH_ENTRIES = 128;
  private static final int ROWS_BETWEEN_REPORTS = 256;

  private final TaskContext context;
  private final SparseResult result;
  private final Stripe stripe;
  private final ByteBuffer batches;
  private final int batchBytes;
  private final int batchEntries;
  private final int[] counts;
  private final long[] firstOffset;
  private final long[] nextOffset;
  private @Nullable FileChannel spill;
  private long spillBytes;

  NonzeroSink(TaskContext context, SparseResult result, Stripe stripe, ByteBuffer batches) {
    this.context = context;
    this.result = result;
    this.stripe = stripe;
    this.batches = batches;
    this.batchBytes = batchBytes(result.columns());
    this.batchEntries = batchBytes / ENTRY_BYTES;
    int rows = stripe.rows();
    this.counts = new int[rows];
    this.firstOffset = new long[rows];
    this.nextOffset = new long[rows];
  }

  static int batchBytes(long columns) {
    return (int) Math.max(1, Math.min(columns, MAX_BATCH_ENTRIES)) * ENTRY_BYTES;
  }

  @Override
  public void accept(long firstColumn, Block tile) throws IOException {
    int threads =
        Math.min(tile.rows(), context.threads().threadsFor((double) tile.rows() * tile.columns()));
    context
        .threads()
        .forEachThread(
            threads,
            thread -> {
              int end = KernelThreads.cut(tile.rows(), thread + 1, threads);
              for (int row = KernelThreads.cut(tile.rows(), thread, threads); row < end; row++) {
                for (int column = 0; column < tile.columns(); column++) {
                  add(row, (int) firstColumn + column, tile.get(row, column));
                }
              }
            });
  }

  /** Takes a complete sum, which lies to the right of all that its row has had. */
  public void add(int row, int column, double sum) throws IOException {
    double value = result.type() == ElementType.FLOAT32 ? (float) sum : sum;
    if (value == 0) {
      return;
    }
    int slot = counts[row] % batchEntries;
    if (slot == 0 && counts[row] > 0) {
      spill(row);
    }
    int at = row * batchBytes + slot * ENTRY_BYTES;
    batches
        .putInt(at, column)
        .putDouble(at + Integer.BYTES, result.cosines() ? Math.max(-1, Math.min(1, value)) : value);
    counts[row]++;
  }

  @Override
  public TaskResult finish(long bytesRead) throws IOException {
    int rows = stripe.seal();
    try (PartWriter part = new PartWriter(context.fileSystems(), result.part(stripe.attemptId()))) {
      SparseWriter writer = new SparseWriter(part::write, result.type());
      for (int row = 0; row < rows; row++) {
        if (row % ROWS_BETWEEN_REPORTS == 0) {
          stripe.written((double) row / rows);
        }
        writeRow(row, writer);
      }
      SparsePart written = writer.finish(stripe.attemptId(), stripe.firstRow());
      return new TaskResult(bytesRead, part.finish()).with(SparsePart.KEY, written);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (spill != null) {
      spill.close();
    }
  }

  private void writeRow(int row, SparseWriter writer) throws IOException {
    int left = counts[row];
    for (long offset = firstOffset[row]; left > batchEntries; left -= batchEntries) {
      ByteBuffer batch = newSpilledBatch();
      while (batch.hasRemaining()) {
        if (file().read(batch, offset + batch.position()) < 0) {
          throw new EOFException("The entries on the local disk end before byte " + offset);
        }
      }
      write(batch, 0, batchEntries, writer);
      offset = batch.getLong(batchBytes);
    }
    write(batches, row * batchBytes, left, writer);
    writer.endRow();
  }

  private static void write(ByteBuffer entries, int start, int count, SparseWriter writer)
      throws IOException {
    for (int at = start; at < start + count * ENTRY_BYTES; at += ENTRY_BYTES) {
      writer.add(entries.getInt(at), entries.getDouble(at + Integer.BYTES));
    }
  }

  private void spill(int row) throws IOException {
    if (counts[row] == batchEntries) {
      firstOffset[row] = reserveBatch();
      nextOffset[row] = firstOffset[row];
    }
    long offset = nextOffset[row];
    nextOffset[row] = reserveBatch();
    ByteBuffer batch =
        newSpilledBatch()
            .put(batches.slice(row * batchBytes, batchBytes))
            .putLong(nextOffset[row])
            .flip();
    while (batch.hasRemaining()) {
      file().write(batch, offset + batch.position());
    }
  }

  private ByteBuffer newSpilledBatch() {
    return ByteBuffer.allocate(batchBytes + Long.BYTES).order(batches.order());
  }

  private synchronized long reserveBatch() {
    long offset = spillBytes;
    spillBytes += batchBytes + Long.BYTES;
    return offset;
  }

  private synchronized FileChannel file() throws IOException {
    if (spill == null) {
      spill = NamedFiles.openTemporary(context.scratch(), "entries");
    }
    return spill;
  }
}
