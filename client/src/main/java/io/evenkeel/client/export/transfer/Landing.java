package io.evenkeel.client.export.transfer;

import io.evenkeel.client.export.manifest.Span;
import io.evenkeel.common.export.FileRange;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.wire.ByteSink;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where the bytes of one source file go. */
public interface Landing {
  /** A place for a range of the file. No other slot on any of these bytes is in use. */
  Slot slot(Range range) throws IOException;

  /** The file will not arrive. What has come is kept for a later run if it is {@code sound}. */
  void abandon(boolean sound);

  /** The file lacked nothing from the start, as an empty one does. */
  void arrivedEmpty(Delivery delivery);

  /** A place for one try at one range. Its bytes count for nothing until they are kept. */
  interface Slot extends ByteSink, Closeable {
    /** Where a worker is to write the bytes, if it is not to send them. */
    default FileRange.@Nullable Placement placement() {
      return null;
    }

    /** The worker that was told of the placement has not said that it is done with it. */
    default void unanswered() {}

    /**
     * The bytes are good. After the {@code last} to arrive, the file has passed its check, and the
     * landing settles the delivery once the file is safe.
     */
    void keep(Delivery delivery, Span span, boolean last);
  }
}
