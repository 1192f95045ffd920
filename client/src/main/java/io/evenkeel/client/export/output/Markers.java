package io.evenkeel.client.export.output;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * The {@code _SUCCESS} files of an earlier copy. Each must go before anything beneath it changes,
 * and then comes again with the last of this export.
 */
final class Markers {
  static final String NAME = "_SUCCESS";

  private final Actions actions;
  private final Set<Path> standingIn = new HashSet<>();
  private final Set<Path> withdrawn = new HashSet<>();

  Markers(Actions actions) {
    this.actions = actions;
  }

  synchronized void standsIn(Path directory) {
    standingIn.add(directory);
  }

  synchronized void withdrawAbove(Path file) throws IOException {
    for (Path above = file.getParent(); above != null; above = above.getParent()) {
      if (standingIn.remove(above)) {
        withdrawn.add(above.resolve(NAME));
        actions.withdraw(above.resolve(NAME));
      }
    }
  }

  synchronized boolean wasWithdrawn(Path file) {
    return withdrawn.contains(file);
  }
}
