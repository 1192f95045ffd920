package io.evenkeel.transfer.export.fetch;

import io.evenkeel.common.job.Range;
import io.evenkeel.transfer.protocol.FileRange;
import io.evenkeel.transfer.protocol.SendResponseReader.RangeSink;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where the bytes of one source file are written. They count only once they are committed. */
public interface FileSink {
  /** Opens a range of the file, for one try. No other open range overlaps it. */
  RangeSink open(Range range) throws IOException;

  /** Where the worker is to write a range itself, or null if it is to send it. */
  default FileRange.@Nullable SharedTarget sharedTarget(Range range) throws IOException {
    return null;
  }

  /** A worker did not respond, so it may still be writing to its shared target. */
  default void markWorkerLost() {}

  /**
   * The range is intact. If it is the {@code last} to arrive, the whole file has been verified, and
   * the sink must call {@link FileTransfer#succeed} once the file is safe. An empty file has one
   * empty range, which is never opened.
   */
  void commit(FileTransfer transfer, ReceivedRange range, boolean last);

  /** The file has failed. {@code resumable} is whether a later run can use what has arrived. */
  void abort(boolean resumable);
}
