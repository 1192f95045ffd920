package io.evenkeel.transfer.download;

import io.evenkeel.common.rpc.ByteSink;
import java.io.IOException;

/**
 * The output stream of one HTTP or FTP response. No status is sent before the first write. A write
 * blocks until the client takes it or the thread is interrupted.
 */
public interface ResponseStream extends ByteSink {
  /** Tells the client that it has everything. */
  void finish() throws IOException;

  /** Ends the response so that the client cannot take a part for the whole. */
  void fail(DownloadException why);
}
