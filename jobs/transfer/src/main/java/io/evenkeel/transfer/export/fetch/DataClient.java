package io.evenkeel.transfer.export.fetch;

import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.transfer.protocol.SendRequest;
import java.io.IOException;

/** Sends requests to the data ports of a job's workers. Threads may share one. */
public interface DataClient extends AutoCloseable {
  /** Blocks until the response has ended. An interrupt cancels it. */
  void send(Lease lease, SendRequest request, ByteSink answer) throws IOException;

  @Override
  default void close() {}
}
