package io.evenkeel.client.job;

import io.evenkeel.common.export.SendRequest;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.wire.ByteSink;
import java.io.IOException;

/** Takes requests to a job's workers, and brings their answers back. Threads may share one. */
public interface Courier extends AutoCloseable {
  /** Blocks until the answer has ended. An interrupt abandons it. */
  void send(Lease lease, SendRequest request, ByteSink answer) throws IOException;

  @Override
  default void close() {}
}
