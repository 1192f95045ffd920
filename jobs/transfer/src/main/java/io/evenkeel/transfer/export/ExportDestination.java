package io.evenkeel.transfer.export;

import java.io.Closeable;
import java.io.IOException;

/** Where an export's files go. */
interface ExportDestination extends Closeable {
  /** Lists the sources, and queues those that must be sent. */
  void plan() throws IOException;

  /** Whether another batch may be submitted, after batches of so many bytes in all. */
  boolean hasRoom(long submittedBytes);

  /** Does what may happen only once every file has arrived. */
  void commit() throws IOException;
}
