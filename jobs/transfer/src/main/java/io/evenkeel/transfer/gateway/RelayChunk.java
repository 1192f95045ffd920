package io.evenkeel.transfer.gateway;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.protocol.DataRoutes;
import io.evenkeel.transfer.protocol.FileRange;
import io.evenkeel.transfer.protocol.SendReport;
import io.evenkeel.transfer.protocol.SendRequest;
import io.evenkeel.transfer.protocol.SendResponseReader;
import io.evenkeel.transfer.source.Crc;
import io.evenkeel.transfer.source.SourceFile;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A range that the master wants in memory.
 *
 * @param bytes completes with them once they are checked. To cancel it gives the chunk up
 */
record RelayChunk(SourceFile file, RangeBatch.Block block, CompletableFuture<ByteBuffer> bytes) {
  private record Buffer(ByteBuffer body, Crc.Accumulator crc) implements SendResponseReader.Target {
    @Override
    public long remaining() {
      return body.remaining();
    }

    @Override
    public void write(ByteBuffer bytes) {
      crc.add(bytes);
      body.put(bytes);
    }
  }

  /**
   * Asks a worker as an export does.
   *
   * @throws Refusal if no other worker would do better
   */
  ByteBuffer fetch(RpcClient workers, URI worker) throws IOException {
    Range range = block.range();
    var buffer =
        new Buffer(ByteBuffer.allocate(Math.toIntExact(range.length())), new Crc.Accumulator());
    var response = new SendResponseReader(List.of(buffer));
    var wanted = new FileRange(file, range.from(), range.length(), false, null);
    workers.call(worker, DataRoutes.SEND, new SendRequest(List.of(wanted)), response);
    SendReport.Result result = response.results(1).get(0);
    SendReport.Fault fault = result.fault();
    if (fault != null) {
      throw fault.kind() == SendReport.Kind.TRANSIENT
          ? new IOException(fault.reason())
          : DownloadException.of(fault);
    }
    if (!result.crc().equals(buffer.crc().value())) {
      throw new IOException("Its bytes were damaged on the way");
    }
    return buffer.body().flip();
  }
}
