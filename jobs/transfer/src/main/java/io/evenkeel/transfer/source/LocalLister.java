package io.evenkeel.transfer.source;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Entries from java.nio. Hadoop's local file system forks for a mode, and garbles some names. */
final class LocalLister {
  private static final int MODE_BITS = 01777;

  private LocalLister() {}

  static SourceEntry stat(URI path) throws IOException {
    try {
      return entry(FileSystems.localPath(path));
    } catch (NoSuchFileException e) {
      throw missing(path, e);
    }
  }

  static void list(URI path, SourceLister.Visitor visitor) throws IOException {
    SourceEntry self = stat(path);
    if (!self.directory()) {
      visitor.visit(self);
      return;
    }
    List<Path> children;
    try (Stream<Path> listing = Files.list(FileSystems.localPath(path))) {
      children = listing.sorted().toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    for (Path child : children) {
      // A link to a directory could lead in a circle.
      boolean follow = !Files.isSymbolicLink(child) || Files.isRegularFile(child);
      SourceEntry entry;
      try {
        entry = follow ? entry(child) : entry(child, LinkOption.NOFOLLOW_LINKS);
      } catch (NoSuchFileException e) {
        continue;
      }
      visitor.visit(entry);
    }
  }

  private static SourceEntry entry(Path path, LinkOption... options) throws IOException {
    PosixFileAttributes posix = Files.readAttributes(path, PosixFileAttributes.class, options);
    Map<String, Object> unix = Files.readAttributes(path, "unix:ino,mode", options);
    String text = FileSystems.display(path);
    return new SourceEntry(
        text.substring(text.lastIndexOf('/') + 1),
        posix.isDirectory()
            ? SourceEntry.Kind.DIRECTORY
            : posix.isRegularFile() ? SourceEntry.Kind.FILE : SourceEntry.Kind.OTHER,
        new SourceFile(
            new org.apache.hadoop.fs.Path("file", null, text).toUri(),
            (Long) requireNonNull(unix.get("ino")),
            posix.isRegularFile() ? posix.size() : 0,
            posix.lastModifiedTime().to(TimeUnit.NANOSECONDS),
            null,
            false,
            false,
            false),
        new SourceEntry.Attributes(
            (Integer) requireNonNull(unix.get("mode")) & MODE_BITS,
            posix.owner().getName().intern(),
            posix.group().getName().intern(),
            posix.lastAccessTime().toMillis()),
        List.of());
  }

  private static FileNotFoundException missing(URI path, IOException cause) {
    var missing = new FileNotFoundException(FileSystems.display(path) + " does not exist");
    missing.initCause(cause);
    return missing;
  }
}
