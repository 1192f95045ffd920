package io.evenkeel.matrix.result;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.matrix.kernel.Block;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Writes every entry, row by row. Tiles narrower than C first meet in a file on the local disk. */
final class DenseSink implements TileSink {
  private static final int SLICE_BYTES = 4 << 20;

  private final FileSystems fileSystems;
  private final DenseResult result;
  private final long columns;
  private final Stripe stripe;
  private final Path scratch;
  private final long rowBytes;
  private @Nullable Block lastTile;
  private @Nullable FileChannel spill;

  DenseSink(
      FileSystems fileSystems, DenseResult result, long columns, Stripe stripe, Path scratch) {
    this.fileSystems = fileSystems;
    this.result = result;
    this.columns = columns;
    this.stripe = stripe;
    this.scratch = scratch;
    this.rowBytes = columns * result.type().bytes();
  }

  @Override
  public void accept(long firstColumn, Block tile) throws IOException {
    lastTile = tile;
    if (tile.columns() == columns) {
      return;
    }
    if (spill == null) {
      spill = NamedFiles.openTemporary(scratch, "stripe");
    }
    int size = result.type().bytes();
    int rowsPerSlice = Math.max(1, SLICE_BYTES / size / tile.columns());
    for (int row = 0; row < tile.rows(); row++) {
      ByteBuffer line = tile.data().slice(tile.offset(row, 0), tile.columns() * size);
      while (line.hasRemaining()) {
        spill.write(line, row * rowBytes + firstColumn * size + line.position());
      }
      if (row % rowsPerSlice == 0) {
        stripe.report();
      }
    }
  }

  @Override
  public TaskResult finish(long bytesRead) throws IOException {
    long bytes = stripe.seal() * rowBytes;
    try (PartWriter part = new PartWriter(fileSystems, result.part(stripe.attemptId()))) {
      if (stripe.beginsResult()) {
        part.write(ByteBuffer.wrap(result.header()));
      }
      NonFiniteCounter nonFinite = new NonFiniteCounter(result.type());
      long done = 0;
      while (done < bytes) {
        ByteBuffer slice = slice(done, (int) Math.min(SLICE_BYTES, bytes - done));
        done += slice.remaining();
        result.clamp(slice);
        nonFinite.add(slice);
        part.write(slice);
        stripe.written((double) done / (double) bytes);
      }
      return nonFinite.addTo(new TaskResult(bytesRead, part.finish()));
    }
  }

  @Override
  public void close() throws IOException {
    if (spill != null) {
      spill.close();
    }
  }

  /** The stripe's bytes from this position on: at least one and at most this many. */
  private ByteBuffer slice(long position, int max) throws IOException {
    ByteBuffer tile = requireNonNull(lastTile).data();
    if (spill == null) {
      return tile.slice((int) position, max);
    }
    ByteBuffer slice = tile.slice(0, Math.min(max, tile.capacity()));
    while (slice.hasRemaining()) {
      if (spill.read(slice, position + slice.position()) < 0) {
        throw new EOFException("The stripe on the local disk ends before byte " + position);
      }
    }
    return slice.flip();
  }
}
