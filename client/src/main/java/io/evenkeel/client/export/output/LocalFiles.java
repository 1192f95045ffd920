package io.evenkeel.client.export.output;

import io.evenkeel.common.export.Crc;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files at the destination. Nothing here follows a link, or depends on the locale. */
final class LocalFiles {
  private LocalFiles() {}

  static Path child(Path directory, String name) {
    if (!FileSystems.isPlainName(name)) {
      throw new IllegalArgumentException("Not a file's name: " + name);
    }
    return directory.resolve(FileSystems.localPath("/" + name).getFileName());
  }

  static String name(Path path) {
    String text = FileSystems.display(path);
    return text.substring(text.lastIndexOf('/') + 1);
  }

  static Path parent(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  static Optional<BasicFileAttributes> find(Path path) throws IOException {
    try {
      return Optional.of(
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  static boolean isDirectory(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  static List<Path> entries(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    }
  }

  /** Changes when the file is written to or replaced, but not when it is renamed. */
  static String stamp(Path file) throws IOException {
    return new TreeMap<>(
            Files.readAttributes(file, "unix:ino,size,lastModifiedTime", LinkOption.NOFOLLOW_LINKS))
        .values().stream().map(String::valueOf).collect(Collectors.joining(" "));
  }

  /** Forces a file's bytes, or a directory's names, to disk. */
  static void force(Path path) throws IOException {
    try (FileChannel channel =
        FileIo.open(path, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
      channel.force(true);
    }
  }

  /** The CRCs of a run of a file, or of as much of it as is there. */
  static Crc crc(FileChannel file, long offset, long length) throws IOException {
    Crc.Accumulator meter = new Crc.Accumulator();
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, 256 << 10));
    while (meter.length() < length) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), length - meter.length()));
      if (file.read(buffer, offset + meter.length()) < 0) {
        break;
      }
      meter.add(buffer.flip());
    }
    return meter.value();
  }
}
