package io.evenkeel.appmaster.serve;

import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.FileRange;
import io.evenkeel.common.export.SendReport;
import io.evenkeel.common.export.SendRequest;
import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.serve.Excerpt;
import io.evenkeel.common.wire.ByteSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A range that the master wants in memory.
 *
 * @param bytes completes with them once they are checked. To cancel it gives the piece up
 */
record Piece(SourceFile file, RangeBatch.Block block, CompletableFuture<ByteBuffer> bytes) {
  private static final int LONGEST_REPORT_BYTES = 64 << 10;

  /** Carries a request to a worker, and its answer back. */
  interface Courier {
    void send(URI worker, SendRequest request, ByteSink answer) throws IOException;
  }

  /**
   * Asks a worker as an export does.
   *
   * @throws Refusal if no other worker would do better
   */
  ByteBuffer fetch(Courier courier, URI worker) throws IOException {
    Range range = block.range();
    ByteBuffer body = ByteBuffer.allocate(Math.toIntExact(range.length()));
    ByteArrayOutputStream report = new ByteArrayOutputStream();
    Crc.Accumulator meter = new Crc.Accumulator();
    courier.send(
        worker,
        new SendRequest(List.of(new FileRange(file, range.from(), range.length(), false, null))),
        answer -> {
          ByteBuffer wanted = answer.slice().limit(Math.min(answer.remaining(), body.remaining()));
          answer.position(answer.position() + wanted.remaining());
          meter.add(wanted);
          body.put(wanted);
          if (report.size() + answer.remaining() > LONGEST_REPORT_BYTES) {
            throw new IOException("The worker sent more than was asked for");
          }
          byte[] text = new byte[answer.remaining()];
          answer.get(text);
          report.writeBytes(text);
        });
    SendReport.Result result = Json.read(report.toByteArray(), SendReport.class).results().get(0);
    SendReport.Fault fault = result.fault();
    if (fault != null) {
      throw fault.kind() == SendReport.Kind.TRANSIENT
          ? new IOException(fault.reason())
          : Excerpt.refusal(fault);
    }
    if (!result.crc().equals(meter.value())) {
      throw new IOException("Its bytes were damaged on the way");
    }
    return body.flip();
  }
}
