package io.evenkeel.transfer.export.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.transfer.source.Crc;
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
public final class LocalFiles {
  private static final int MAX_NAME_BYTES = 200;

  private LocalFiles() {}

  public static Path child(Path directory, String name) {
    if (!FileSystems.isPlainName(name)) {
      throw new IllegalArgumentException("Not a file's name: " + name);
    }
    return directory.resolve(FileSystems.localPath("/" + name).getFileName());
  }

  public static String name(Path path) {
    String text = FileSystems.display(path);
    return text.substring(text.lastIndexOf('/') + 1);
  }

  public static Path parent(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  public static Optional<BasicFileAttributes> find(Path path) throws IOException {
    try {
      return Optional.of(
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  public static boolean isDirectory(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
  }

  public static List<Path> entries(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    }
  }

  /** Changes when the file is written to or replaced, but not when it is renamed. */
  public static String stamp(Path file) throws IOException {
    return new TreeMap<>(
            Files.readAttributes(file, "unix:ino,size,lastModifiedTime", LinkOption.NOFOLLOW_LINKS))
        .values().stream().map(String::valueOf).collect(Collectors.joining(" "));
  }

  /** Forces a file's bytes, or a directory's names, to disk. */
  static void force(Path path) throws IOException {
    try (FileChannel channel =
        NamedFiles.open(path, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
      channel.force(true);
    }
  }

  /** The CRCs of a range of a file, or of as much of it as is there. */
  public static Crc crc(FileChannel file, long offset, long length) throws IOException {
    Crc.Accumulator crc = new Crc.Accumulator();
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, 256 << 10));
    while (crc.length() < length) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), length - crc.length()));
      if (file.read(buffer, offset + crc.length()) < 0) {
        break;
      }
      crc.add(buffer.flip());
    }
    return crc.value();
  }

  /** A hidden sibling of a path, for the export's own use. */
  public static Path hiddenBeside(Path path, String suffix) {
    String name = name(path);
    String stem =
        name.getBytes(UTF_8).length > MAX_NAME_BYTES ? Fingerprint.of(name).toString() : name;
    return child(parent(path), "." + stem + suffix);
  }
}
