package io.evenkeel.client.export.transfer;

import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.FileRange;
import io.evenkeel.common.export.SendReport;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.wire.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a worker's answer apart: each segment's bytes go to its slot, and the rest is the report.
 */
final class Receiver implements ByteSink, AutoCloseable {
  private static final int LONGEST_REPORT_BYTES = 8 << 20;

  /** One segment's share of the answer. */
  static final class Piece {
    final Delivery delivery;
    final FileRange segment;
    final Landing.Slot slot;
    final Crc.Accumulator meter = new Crc.Accumulator();

    /** Why the slot took no more. The rest of the piece is read all the same. */
    @Nullable IOException writeFailure;

    Piece(Delivery delivery, FileRange segment, Landing.Slot slot) {
      this.delivery = delivery;
      this.segment = segment;
      this.slot = slot;
    }

    private long awaited() {
      return segment.placement() == null ? segment.length() - meter.length() : 0;
    }

    private void take(ByteBuffer bytes) {
      meter.add(bytes);
      try {
        if (writeFailure == null) {
          slot.write(bytes);
        }
        if (awaited() == 0) {
          slot.close();
        }
      } catch (IOException e) {
        writeFailure = e;
      }
    }
  }

  private final List<Piece> pieces;
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();
  private int next;

  Receiver(List<Piece> pieces) {
    this.pieces = pieces;
  }

  @Override
  public void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining() && next < pieces.size()) {
      Piece piece = pieces.get(next);
      int count = (int) Math.min(bytes.remaining(), piece.awaited());
      if (count == 0) {
        next++;
      } else {
        piece.take(bytes.slice(bytes.position(), count));
        bytes.position(bytes.position() + count);
      }
    }
    // An interrupt closes the thread's files, which must not pass for a fault of a disk.
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("The lease was given up");
    }
    if (report.size() + bytes.remaining() > LONGEST_REPORT_BYTES) {
      throw new IOException("The worker sent more than was asked for");
    }
    byte[] text = new byte[bytes.remaining()];
    bytes.get(text);
    report.writeBytes(text);
  }

  /** The report, which must have a result for each of so many ranges. */
  List<SendReport.Result> results(int ranges) throws IOException {
    List<SendReport.Result> results = Json.read(report.toByteArray(), SendReport.class).results();
    if (results.size() != ranges) {
      throw new IOException("The worker reported on " + results.size() + " of " + ranges);
    }
    return results;
  }

  @Override
  public void close() throws IOException {
    for (Piece piece : pieces) {
      piece.slot.close();
    }
  }
}
