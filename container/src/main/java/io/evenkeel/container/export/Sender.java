package io.evenkeel.container.export;

import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.Segment;
import io.evenkeel.common.export.SendReport;
import io.evenkeel.common.export.SendRequest;
import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.lease.Parcel;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.LiveClock;
import io.evenkeel.common.serve.Excerpt;
import io.evenkeel.common.wire.ByteSink;
import io.evenkeel.common.wire.Json;
import io.evenkeel.common.work.Range;
import io.evenkeel.container.monitor.Traffic;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;

/** A worker's part in exports and downloads: it sends files' bytes on the caller's thread. */
public final class Sender implements Closeable {
  private static final long LONGEST_POSITIONAL_DOWNLOAD = 2 << 20;
  private static final double PIN_CHECK_SECONDS = 1;

  /** To rebuild a lost cell, a reader of an erasure-coded file takes a whole stripe of heap. */
  private static final long HEAP_PER_DECODER = 32 << 20;

  private final FileSystems fileSystems;
  private final Verifier verifier;
  private final Traffic traffic;
  private final Buffers buffers = new Buffers();
  private final Semaphore decoders =
      new Semaphore((int) Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_PER_DECODER));

  public Sender(Configuration configuration, Traffic traffic) {
    this.fileSystems = new FileSystems(configuration);
    this.verifier = new Verifier(configuration);
    this.traffic = traffic;
  }

  /** An exception means that the answer could not be delivered. Files' faults are in the report. */
  public void send(SendRequest request, ByteSink answer) throws IOException {
    ByteBuffer buffer =
        buffers.borrow(request.segments().stream().mapToLong(Segment::length).max().orElse(0));
    traffic.opened();
    try {
      Outbox outbox = new Outbox(buffer, answer);
      Verifier.Batch checks = verifier.newBatch();
      for (Segment segment : request.segments()) {
        send(segment, outbox, checks);
      }
      outbox.flush();
      List<SendReport.Result> results = new ArrayList<>();
      for (Future<SendReport.Result> result : checks.results()) {
        results.add(await(result, outbox));
      }
      answer.write(ByteBuffer.wrap(Json.write(new SendReport(results))));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while sending");
    } finally {
      traffic.closed();
      buffers.giveBack(buffer);
    }
  }

  /** Sends to a stock client, which keeps whatever it is given. See {@link Excerpt.Source}. */
  public void stream(SourceFile file, List<Parcel.Block> blocks, ByteSink client)
      throws IOException {
    long length = blocks.stream().mapToLong(block -> block.range().length()).sum();
    // A stream of an erasure-coded file would keep a whole stripe for as long as it is open.
    boolean streaming = length > LONGEST_POSITIONAL_DOWNLOAD && !file.striped();
    ByteBuffer buffer = buffers.borrow(streaming ? 0 : length);
    traffic.opened();
    try (SourceReader source = new SourceReader(fileSystems, file, decoders, streaming)) {
      for (int i = 0; i < blocks.size(); i++) {
        stream(source, blocks.get(i).range(), i == blocks.size() - 1, buffer, client);
      }
    } catch (FaultException e) {
      throw Excerpt.refusal(e.fault());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while sending");
    } finally {
      traffic.closed();
      buffers.giveBack(buffer);
    }
  }

  @Override
  public void close() throws IOException {
    verifier.close();
  }

  private void send(Segment segment, Outbox outbox, Verifier.Batch checks)
      throws IOException, InterruptedException {
    Crc.Meter meter = new Crc.Meter();
    try (SourceReader source = new SourceReader(fileSystems, segment.file(), decoders, false)) {
      // For a whole file the listing was the check before, and the NameNode is spared a call.
      if (!segment.whole()) {
        source.checkPin();
      }
      copy(segment, source, meter, outbox);
      checks.sent(segment, source, meter.value());
    } catch (FaultException e) {
      if (segment.placement() == null) {
        outbox.pad(segment.length() - meter.length());
      }
      checks.failed(e);
    }
  }

  private void copy(Segment segment, SourceReader source, Crc.Meter meter, Outbox outbox)
      throws FaultException, IOException, InterruptedException {
    Segment.Placement placement = segment.placement();
    try (SharedWriter shared = placement == null ? null : new SharedWriter(placement)) {
      while (meter.length() < segment.length()) {
        ByteBuffer bytes = outbox.room(segment.length() - meter.length());
        int count = bytes.remaining();
        source.read(segment.offset() + meter.length(), bytes);
        meter.add(bytes.flip());
        if (shared == null) {
          outbox.post(count);
        } else {
          shared.write(bytes);
          outbox.showLife();
        }
        traffic.sent(count);
      }
    }
  }

  /**
   * HDFS finds each block by the file's path, so the pin is checked before a block's first bytes
   * go. A file that is rewritten in place is caught within a second, and before the last bytes.
   */
  private void stream(
      SourceReader source, Range block, boolean last, ByteBuffer buffer, ByteSink client)
      throws FaultException, IOException, InterruptedException {
    double checkedAt = Double.NEGATIVE_INFINITY;
    for (long at = block.from(); at < block.to(); ) {
      int count = (int) Math.min(buffer.capacity(), block.to() - at);
      source.read(at, buffer.clear().limit(count));
      at += count;
      if (LiveClock.seconds() - checkedAt > PIN_CHECK_SECONDS || (last && at == block.to())) {
        source.checkPin();
        checkedAt = LiveClock.seconds();
      }
      client.write(buffer.flip());
      traffic.sent(count);
    }
  }

  private static SendReport.Result await(Future<SendReport.Result> result, Outbox outbox)
      throws IOException, InterruptedException {
    while (true) {
      try {
        return result.get(Outbox.LONGEST_SILENCE_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        outbox.showLife();
      } catch (ExecutionException e) {
        throw new IOException(Failure.of(e).message(), e);
      }
    }
  }
}
