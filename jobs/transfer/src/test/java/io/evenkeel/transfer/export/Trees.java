package io.evenkeel.transfer.export;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** Local files for tests to export, and a view of a tree that tests can compare. */
final class Trees {
  private Trees() {}

  /** Any name, in any locale. */
  static Path at(Path root, String name) {
    return FileSystems.localPath(FileSystems.display(root) + "/" + name);
  }

  static Path write(Path root, String name, String text) throws IOException {
    Path file = at(root, name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  static Path random(Path root, String name, int length, long seed) throws IOException {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return Files.write(write(root, name, ""), bytes);
  }

  /** Every path beneath a directory, hidden ones too, with a digest of each file. */
  static Map<String, String> contents(Path root) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> walk = Files.walk(root)) {
      for (Path path : walk.skip(1).toList()) {
        contents.put(
            FileSystems.display(path).substring(FileSystems.display(root).length() + 1),
            Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
                ? UUID.nameUUIDFromBytes(Files.readAllBytes(path)).toString()
                : Files.isSymbolicLink(path) ? "link" : "directory");
      }
    }
    return contents;
  }

  static Set<String> names(Path root) throws IOException {
    return contents(root).keySet();
  }
}
