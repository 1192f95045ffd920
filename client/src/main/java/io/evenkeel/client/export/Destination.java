package io.evenkeel.client.export;

import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.client.export.transfer.Intake;
import java.io.Closeable;
import java.io.IOException;

/** Where an export's files go. Its steps run in order, on a thread beside the transfer. */
public interface Destination extends Intake, Closeable {
  /** Lists the sources, and adds those that must be sent. */
  void plan(Backlog backlog) throws IOException;

  /** Does what may happen only once everything else has succeeded. */
  void commit() throws IOException;
}
