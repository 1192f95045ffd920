package io.evenkeel.transfer.export.output;

import io.evenkeel.transfer.source.SourceEntry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Makes the planned changes to the destination, or in a dry run prints them. Thread-safe. */
public interface DestinationWriter extends Closeable {
  /** Creates a directory, unless there is one, in place of whatever else is at the path. */
  void directory(SourceEntry source, Path path) throws IOException;

  /** Leaves a file that is already a correct copy. */
  void keep(TargetFile target) throws IOException;

  /** Queues the target's missing bytes. {@code replace} is whether something is at its path. */
  void send(TargetFile target, ResumedRanges resumed, boolean replace) throws IOException;

  /** Removes a {@code _SUCCESS} whose directory is about to change. */
  void removeMarker(Path marker) throws IOException;

  /** Whether the disk is keeping up with the files that have arrived. */
  boolean hasRoom();

  /** Deletes the paths, and then renames the deferred targets into place. */
  void commit(List<Path> deletions) throws IOException;
}
