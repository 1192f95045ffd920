package io.evenkeel.client.export.manifest;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.json.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** A journal of notes, one JSON object to a line, after a line that gives the format's version. */
public final class Manifest implements Closeable {
  private static final int VERSION = 1;

  private final FileChannel channel;
  private final History history = new History();
  private long end;

  private record Header(@JsonProperty("version") int version) {}

  /** Opens it for appending. Whatever follows the last whole note is cut off. */
  Manifest(Path file) throws IOException {
    end = replay(file, history);
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    channel = FileIo.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    channel.truncate(end);
  }

  static History read(Path file) throws IOException {
    History history = new History();
    replay(file, history);
    return history;
  }

  public History history() {
    return history;
  }

  /** Returns when the notes are on disk. One thread at a time may call it. */
  public void append(List<Note> notes) throws IOException {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    for (Object line : Stream.concat(header(), notes.stream()).toList()) {
      lines.writeBytes(Json.write(line));
      lines.write('\n');
    }
    ByteBuffer bytes = ByteBuffer.wrap(lines.toByteArray());
    while (bytes.hasRemaining()) {
      channel.write(bytes, end + bytes.position());
    }
    channel.force(false);
    end += bytes.limit();
  }

  boolean isEmpty() {
    return end == 0;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private Stream<Object> header() {
    return isEmpty() ? Stream.of(new Header(VERSION)) : Stream.empty();
  }

  /** Returns the length of what could be read. A crash may have torn the rest. */
  private static long replay(Path file, History history) throws IOException {
    if (!Files.exists(file)) {
      return 0;
    }
    long length = 0;
    try (InputStream in = new BufferedInputStream(FileIo.newInputStream(file))) {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (next != '\n') {
          line.write(next);
        } else if (take(line.toByteArray(), length == 0, file, history)) {
          length += line.size() + 1;
          line.reset();
        } else {
          break;
        }
      }
    }
    return length;
  }

  private static boolean take(byte[] line, boolean first, Path file, History history) {
    try {
      if (!first) {
        history.add(Json.read(line, Note.class));
        return true;
      }
      int version = Json.read(line, Header.class).version();
      if (version != VERSION) {
        throw new BadInputException(
            FileSystems.display(file)
                + " has format version "
                + version
                + ", and this release reads version "
                + VERSION
                + ". Use the release that began the export, or delete that file to start again.");
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
