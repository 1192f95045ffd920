package io.evenkeel.client.export.output;

import io.evenkeel.client.export.manifest.Identity;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.files.FileSystems;
import java.nio.file.Path;
import java.util.List;

/**
 * One file at the destination.
 *
 * @param members the sources that it is made of, end to end
 * @param held whether it takes its name only when everything else has succeeded
 */
record Target(Path path, Identity identity, List<Entry> members, boolean held) {
  long length() {
    return members.stream().mapToLong(Entry::length).sum();
  }

  String display() {
    return FileSystems.display(path);
  }
}
