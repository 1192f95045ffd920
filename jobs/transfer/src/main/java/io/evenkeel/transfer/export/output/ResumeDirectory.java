package io.evenkeel.transfer.export.output;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.transfer.protocol.FileRange;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/** The hidden directory of an export in progress: its lock, its manifest and its partial files. */
public final class ResumeDirectory implements Closeable {
  private static final String LOCK = "lock";
  private static final String MANIFEST = "manifest";
  private static final Pattern PART_NAME =
      Pattern.compile("[0-9a-f-]{1,64}" + Pattern.quote(FileRange.SharedTarget.SUFFIX));

  private final Path path;
  private final FileChannel lock;
  private final Manifest manifest;
  private final boolean shared;
  private final boolean wasShared;
  private final String run = UUID.randomUUID().toString();
  private final AtomicLong parts = new AtomicLong();

  private ResumeDirectory(Path path, FileChannel lock, boolean shared) throws IOException {
    this.path = path;
    this.lock = lock;
    this.shared = shared;
    this.wasShared =
        Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_EXECUTE);
    this.manifest = new Manifest(path.resolve(MANIFEST));
    Set<String> known = manifest.history().parts();
    for (Path entry : LocalFiles.entries(path)) {
      String name = entry.getFileName().toString();
      if (isPartName(name) && !known.contains(name)) {
        Files.delete(entry);
      }
    }
    if (shared) {
      // Workers under another account can then reach a partial file whose name they have been told.
      Files.setAttribute(path, "unix:mode", (Integer) Files.getAttribute(path, "unix:mode") | 0011);
    }
  }

  /** Makes the directory or takes it over. Empty if another export holds it. */
  public static Optional<ResumeDirectory> acquire(Path path, boolean shared) throws IOException {
    try {
      Files.createDirectory(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        throw new BadInputException(
            FileSystems.display(path) + " is where the export keeps its manifest. Remove it.", e);
      }
    }
    Path file = path.resolve(LOCK);
    FileChannel lock =
        NamedFiles.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    Optional<ResumeDirectory> state = Optional.empty();
    try {
      // An export that was just ending has deleted the file that this one has locked.
      if (tryLock(lock) && Files.exists(file)) {
        state = Optional.of(new ResumeDirectory(path, lock, shared));
      }
      return state;
    } finally {
      if (state.isEmpty()) {
        lock.close();
      }
    }
  }

  /** Whether a running export holds the directory, which need not exist. */
  public static boolean isHeld(Path path) throws IOException {
    try (FileChannel lock = NamedFiles.open(path.resolve(LOCK), StandardOpenOption.WRITE)) {
      return !tryLock(lock);
    } catch (FileSystemException e) {
      return false;
    }
  }

  /** Reads the manifest, if there is one, and changes nothing. */
  public static Manifest.History readHistory(Path path) throws IOException {
    return Manifest.read(path.resolve(MANIFEST));
  }

  static boolean isPartName(String name) {
    return PART_NAME.matcher(name).matches();
  }

  public Manifest manifest() {
    return manifest;
  }

  /** An unguessable name for a partial file, which is not created. */
  Path newPart() {
    return path.resolve(run + "-" + parts.incrementAndGet() + FileRange.SharedTarget.SUFFIX);
  }

  /** Whether workers write to the partial files themselves. */
  boolean isShared() {
    return shared;
  }

  /** Whether an earlier run gave workers access. */
  boolean wasShared() {
    return wasShared;
  }

  /** The permissions that a new file gets here. */
  Set<PosixFilePermission> defaultPermissions() throws IOException {
    return Files.getPosixFilePermissions(path.resolve(LOCK));
  }

  /** Deletes the directory, once there is nothing to resume. */
  void remove() throws IOException {
    manifest.close();
    for (Path entry : LocalFiles.entries(path)) {
      if (!entry.endsWith(LOCK)) {
        Files.deleteIfExists(entry);
      }
    }
    Files.delete(path.resolve(LOCK));
    // On NFS, a deleted file lingers for as long as it is open.
    lock.close();
    try {
      Files.delete(path);
    } catch (DirectoryNotEmptyException e) {
      LoggerFactory.getLogger(ResumeDirectory.class).info("{} is in use again", path, e);
    }
  }

  /** Keeps the directory if a later run can make use of it. */
  @Override
  public void close() throws IOException {
    try (lock;
        manifest) {
      if (lock.isOpen() && manifest.isEmpty()) {
        remove();
      }
    }
  }

  private static boolean tryLock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }
}
