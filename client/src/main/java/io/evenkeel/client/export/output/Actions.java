package io.evenkeel.client.export.output;

import io.evenkeel.client.export.manifest.History;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.common.export.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a plan does to the destination, or in a dry run only says. Any thread may call it. */
interface Actions extends Closeable {
  History history();

  /** Makes sure of a directory at the path, in place of whatever else is there. */
  void directory(Entry source, Path path) throws IOException;

  /** Leaves a file that is already right. */
  void keep(Target target) throws IOException;

  /** {@code replaces} is whether something that is at its path may go. */
  void send(Target target, Salvaged salvaged, boolean replaces, Backlog backlog) throws IOException;

  /** Removes a {@code _SUCCESS} that is about to become untrue. */
  void withdraw(Path marker) throws IOException;

  /** Whether the disk is keeping up with the files that have arrived. */
  boolean hasRoom();

  /** Deletes the paths, and finishes what was held back. */
  void commit(List<Path> extraneous) throws IOException;
}
