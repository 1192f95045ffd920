package io.evenkeel.transfer.protocol;

import io.evenkeel.common.json.Json;
import io.evenkeel.common.rpc.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Splits the response to a {@link SendRequest} into the bytes of each range and the report. */
public final class SendResponseReader implements ByteSink {
  private static final int MAX_REPORT_BYTES = 8 << 20;

  /** Takes the bytes of one range. */
  public interface Target {
    /** How many more bytes of the response are this range's. */
    long remaining();

    void write(ByteBuffer bytes);
  }

  private final List<? extends Target> ranges;
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();
  private int next;

  public SendResponseReader(List<? extends Target> ranges) {
    this.ranges = ranges;
  }

  @Override
  public void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining() && next < ranges.size()) {
      Target range = ranges.get(next);
      int count = (int) Math.min(bytes.remaining(), range.remaining());
      if (count == 0) {
        next++;
      } else {
        range.write(bytes.slice(bytes.position(), count));
        bytes.position(bytes.position() + count);
      }
    }
    // An interrupt closes the thread's files, which must not be mistaken for a disk fault.
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("The lease was cancelled");
    }
    if (report.size() + bytes.remaining() > MAX_REPORT_BYTES) {
      throw new IOException("The worker sent more than was asked for");
    }
    byte[] text = new byte[bytes.remaining()];
    bytes.get(text);
    report.writeBytes(text);
  }

  public List<SendReport.Result> results(int expected) throws IOException {
    List<SendReport.Result> results = Json.read(report.toByteArray(), SendReport.class).results();
    if (results.size() != expected) {
      throw new IOException("The worker reported on " + results.size() + " of " + expected);
    }
    return results;
  }
}
