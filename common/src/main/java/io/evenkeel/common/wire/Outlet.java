package io.evenkeel.common.wire;

import java.io.IOException;

/**
 * The way to a stock client for one answer. Nothing is promised to the client before the first
 * write. A write blocks until the client takes it or the thread is interrupted.
 */
public interface Outlet extends ByteSink {
  /** Tells the client that it has everything. */
  void finish() throws IOException;

  /** Ends the answer so that the client cannot take a part for the whole. */
  void fail(Refusal why);
}
