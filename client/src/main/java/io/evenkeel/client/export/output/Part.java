package io.evenkeel.client.export.output;

import io.evenkeel.client.export.manifest.StateDirectory;
import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.FileRange;
import io.evenkeel.common.files.FileIo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The file that holds a target's bytes until it takes its name. Any thread may use it. */
final class Part {
  private final StateDirectory state;
  private final boolean shared;
  private Path path;
  private boolean exists;
  private boolean discarded;

  /** Whether a worker that the client has lost touch with may still have the file open. */
  private boolean exposed;

  /** {@code earlier} is a part that another run began. */
  Part(StateDirectory state, @Nullable Path earlier, boolean shared) {
    this.state = state;
    this.shared = shared;
    this.path = earlier == null ? state.newPart() : earlier;
    this.exists = earlier != null;
    this.exposed = earlier != null && state.wasShared();
  }

  synchronized String name() {
    return path.getFileName().toString();
  }

  /** The file, which is made if need be. */
  synchronized Path path() throws IOException {
    if (discarded) {
      throw new IOException("it has been given up");
    }
    if (!exists) {
      Files.createFile(path);
      exists = true;
    }
    return path;
  }

  /** Without Kerberos, containers run under the NodeManager's account. */
  FileRange.@Nullable Placement placement(long offset) throws IOException {
    if (!shared) {
      return null;
    }
    Files.setPosixFilePermissions(path(), PosixFilePermissions.fromString("rw-rw-rw-"));
    return new FileRange.Placement(path().toUri(), offset);
  }

  FileChannel open() throws IOException {
    return FileIo.open(path(), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
  }

  synchronized void unanswered() {
    exposed |= shared;
  }

  void force() throws IOException {
    try (FileChannel file = open()) {
      file.force(false);
    }
  }

  /**
   * Puts the finished file beyond the reach of every worker. One may have it open, or be about to
   * open it, so the bytes move to another name and inode, and are checked there.
   */
  synchronized Path seal(Supplier<Crc> expected) throws IOException {
    if (exposed) {
      Path copy = state.newPart();
      try {
        Files.copy(path(), copy);
        try (FileChannel file =
            FileIo.open(copy, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
          if (!LocalFiles.crc(file, 0, file.size()).equals(expected.get())) {
            throw new IOException("a worker that had been given up wrote to it");
          }
          file.force(false);
        }
      } catch (IOException e) {
        Files.deleteIfExists(copy);
        throw e;
      }
      Files.delete(path);
      path = copy;
    }
    if (shared || exposed) {
      Files.setPosixFilePermissions(path(), state.usualPermissions());
    }
    exposed = false;
    return path();
  }

  synchronized void discard() {
    discarded = true;
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      LoggerFactory.getLogger(Part.class).warn("Cannot delete {}", path, e);
    }
  }
}
