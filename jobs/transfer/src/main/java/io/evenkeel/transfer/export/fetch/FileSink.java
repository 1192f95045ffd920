package io.evenkeel.transfer.export.fetch;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.transfer.protocol.FileRange;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where the bytes of one source file are written. */
public interface FileSink {
  /** Opens a range of the file. No other open range overlaps it. */
  RangeSink open(Range range) throws IOException;

  /** The file has failed. {@code resumable} is whether a later run can use what has arrived. */
  void abort(boolean resumable);

  /** Finishes a file that has no bytes. */
  void completeEmpty(FileTransfer transfer);

  /** One try at one range. Its bytes count only once they are committed. */
  interface RangeSink extends ByteSink, Closeable {
    /** Where the worker is to write the bytes itself, or null if it is to send them. */
    default FileRange.@Nullable Placement placement() {
      return null;
    }

    /** The worker did not respond, so it may still be writing to the placement. */
    default void markWorkerLost() {}

    /**
     * The bytes are intact. If they are the {@code last} to arrive, the whole file has been
     * verified, and the sink must call {@link FileTransfer#succeed} once the file is safe.
     */
    void commit(FileTransfer transfer, ReceivedRange range, boolean last);
  }
}
