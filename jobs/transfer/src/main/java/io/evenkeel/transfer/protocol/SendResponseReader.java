package io.evenkeel.transfer.protocol;

import io.evenkeel.common.json.Json;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.transfer.source.Crc;
import io.evenkeel.transfer.source.ErrorText;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes each range in the response to a {@link SendRequest} to its sink, and checks its CRCs
 * against the worker's report.
 */
public final class SendResponseReader implements ByteSink, Closeable {
  private static final int MAX_REPORT_BYTES = 8 << 20;

  /** Takes the bytes of one range, in order. */
  public interface RangeSink extends ByteSink, Closeable {
    @Override
    default void close() throws IOException {}
  }

  /** Opens the sink of the request's range with this index, when its first bytes have come. */
  public interface Sinks {
    RangeSink open(int index) throws IOException;
  }

  private final List<FileRange> ranges;
  private final Sinks sinks;
  private final List<Crc> received = new ArrayList<>();
  private final Map<Integer, IOException> writeFailures = new HashMap<>();
  private final ByteArrayOutputStream report = new ByteArrayOutputStream();
  private Crc.Accumulator crc = new Crc.Accumulator();
  private @Nullable RangeSink sink;

  public SendResponseReader(SendRequest request, Sinks sinks) {
    this.ranges = request.ranges();
    this.sinks = sinks;
  }

  @Override
  public void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining() && received.size() < ranges.size()) {
      FileRange range = ranges.get(received.size());
      long left = range.sharedTarget() == null ? range.length() - crc.length() : 0;
      if (left == 0) {
        close();
        received.add(crc.value());
        crc = new Crc.Accumulator();
      } else {
        int count = (int) Math.min(bytes.remaining(), left);
        writeToSink(bytes.slice(bytes.position(), count));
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

  /** The worker's result for each range, or else the fault that was found at this end. */
  public List<SendReport.RangeResult> results() throws IOException {
    List<SendReport.RangeResult> results =
        new ArrayList<>(Json.read(report.toByteArray(), SendReport.class).results());
    if (results.size() != ranges.size()) {
      throw new IOException("The worker reported on " + results.size() + " of " + ranges.size());
    }
    for (int i = 0; i < results.size(); i++) {
      Crc sent = results.get(i).crc();
      FileRange range = ranges.get(i);
      boolean intact =
          range.sharedTarget() == null
              ? sent.equals(received.get(i))
              : sent.length() == range.length();
      if (writeFailures.containsKey(i)) {
        String reason = ErrorText.withFile(writeFailures.get(i));
        results.set(i, SendReport.RangeResult.failed(SendReport.FaultKind.UNWRITABLE, reason));
      } else if (results.get(i).fault() == null && !intact) {
        String reason = "its bytes were damaged on the way";
        results.set(i, SendReport.RangeResult.failed(SendReport.FaultKind.TRANSIENT, reason));
      }
    }
    return results;
  }

  /** Closes the sink that is open, if one is. */
  @Override
  public void close() {
    try (RangeSink open = sink) {
      sink = null;
    } catch (IOException e) {
      writeFailures.putIfAbsent(received.size(), e);
    }
  }

  /** After a failed write the rest of the range is still read, to reach the next one. */
  private void writeToSink(ByteBuffer bytes) {
    crc.add(bytes);
    int index = received.size();
    try {
      if (!writeFailures.containsKey(index)) {
        sink = sink == null ? sinks.open(index) : sink;
        sink.write(bytes);
      }
    } catch (IOException e) {
      writeFailures.put(index, e);
    }
  }
}
