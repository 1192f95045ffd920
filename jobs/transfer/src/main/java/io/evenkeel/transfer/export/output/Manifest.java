package io.evenkeel.transfer.export.output;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.json.Json;
import io.evenkeel.transfer.export.output.ManifestRecord.Identity;
import io.evenkeel.transfer.export.output.ManifestRecord.RangeWritten;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.io.IOUtils;

/**
 * A journal of records, one JSON object to a line, after a line that gives the format's version.
 */
public final class Manifest implements Closeable {
  private static final int VERSION = 1;

  private final FileChannel channel;
  private final History history = new History();
  private long end;

  private record VersionLine(@JsonProperty("version") int version) {}

  /** Opens it for appending. Whatever follows the last whole record is cut off. */
  Manifest(Path file) throws IOException {
    end = replay(file, history);
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    channel = NamedFiles.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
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

  /** Returns when the records are on disk. One thread at a time may call it. */
  void append(List<ManifestRecord> records) throws IOException {
    Stream<VersionLine> header = isEmpty() ? Stream.of(new VersionLine(VERSION)) : Stream.empty();
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    for (Object line : Stream.concat(header, records.stream()).toList()) {
      lines.writeBytes(Json.write(line));
      lines.write('\n');
    }
    ByteBuffer bytes = ByteBuffer.wrap(lines.toByteArray());
    IOUtils.writeFully(channel, bytes, end);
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

  /** Returns the length of what could be read. A crash may have torn the rest. */
  private static long replay(Path file, History history) throws IOException {
    if (!Files.exists(file)) {
      return 0;
    }
    long length = 0;
    try (InputStream in = new BufferedInputStream(NamedFiles.newInputStream(file))) {
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (next != '\n') {
          line.write(next);
        } else if (replayLine(line.toByteArray(), length == 0, file, history)) {
          length += line.size() + 1;
          line.reset();
        } else {
          break;
        }
      }
    }
    return length;
  }

  private static boolean replayLine(byte[] line, boolean first, Path file, History history) {
    try {
      if (!first) {
        history.add(Json.read(line, ManifestRecord.class));
        return true;
      }
      int version = Json.read(line, VersionLine.class).version();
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

  /** What earlier runs of the export recorded. It does not change once read. */
  public static final class History {
    private final Map<Fingerprint, Copy> finished = new HashMap<>();
    private final Map<Fingerprint, List<RangeWritten>> unfinished = new HashMap<>();

    private record Copy(Fingerprint version, Fingerprint stamp) {}

    private History() {}

    private void add(ManifestRecord record) {
      if (record instanceof ManifestRecord.FileFinished file) {
        unfinished.remove(file.of().key());
        finished.put(
            file.of().key(),
            new Copy(Fingerprint.of(file.of().version()), Fingerprint.of(file.stamp())));
      } else if (record instanceof RangeWritten bytes) {
        List<RangeWritten> records =
            unfinished.computeIfAbsent(bytes.of().key(), key -> new ArrayList<>());
        // A part holds one version, so the records of an earlier part are of no more use.
        if (!records.isEmpty() && !records.get(0).part().equals(bytes.part())) {
          records.clear();
        }
        records.add(bytes);
      }
    }

    /** Whether the file with this stamp is this export's copy of some version of the source. */
    public boolean isOwnCopy(Identity identity, String stamp) {
      Copy copy = finished.get(identity.key());
      return copy != null && copy.stamp().equals(Fingerprint.of(stamp));
    }

    /** Whether the last finished copy was of this very version. */
    public boolean hasFinishedVersion(Identity identity) {
      Copy copy = finished.get(identity.key());
      return copy != null && copy.version().equals(Fingerprint.of(identity.version()));
    }

    /**
     * The records of an unfinished copy, which may be of another version. All name one partial
     * file.
     */
    List<RangeWritten> written(Identity identity) {
      return unfinished.isEmpty() ? List.of() : unfinished.getOrDefault(identity.key(), List.of());
    }

    Set<String> parts() {
      return unfinished.values().stream()
          .map(records -> records.get(0).part())
          .collect(Collectors.toSet());
    }
  }
}
