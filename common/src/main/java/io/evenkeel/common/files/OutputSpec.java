package io.evenkeel.common.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.security.AccessControlException;

/**
 * Where a job's result goes.
 *
 * @param overwrite whether it may replace a file or, with parts, an earlier directory of them
 * @param parts whether it is a directory of part files with {@code _SUCCESS}
 */
public record OutputSpec(
    @JsonProperty("path") URI path,
    @JsonProperty("overwrite") boolean overwrite,
    @JsonProperty("parts") boolean parts) {
  /** What Hadoop, Spark and Hive leave in a directory of results. */
  private static final Pattern JOB_FILE =
      Pattern.compile(
          "part-.*|\\d{6}_\\d.*|\\..*\\.crc|\\.evenkeel-.*|_(SUCCESS|(common_)?metadata|(started|committed)_.*)");

  public OutputSpec {
    // The URI of a directory that exists may end in a slash, and would then have no name.
    path =
        path.getPath().matches(".+/") ? URI.create(path.toString().replaceFirst("/+$", "")) : path;
  }

  /** One file. */
  public OutputSpec(URI path, boolean overwrite) {
    this(path, overwrite, false);
  }

  /**
   * Makes sure that a result could be published here, and writes nothing.
   *
   * @throws BadInputException if not
   */
  public void check(FileSystems fileSystems) throws IOException {
    try {
      if (FileSystems.isLocal(path)) {
        checkLocal();
      } else {
        checkRemote(fileSystems.of(path));
      }
      if (parts && overwrite) {
        checkReplaceable(Directory.parentOf(fileSystems, path), FileSystems.name(path));
      }
    } catch (AccessControlException
        | ParentNotDirectoryException
        | UnsupportedFileSystemException
        | IllegalArgumentException e) {
      throw unwritable(
          String.valueOf(e.getMessage()).lines().findFirst().orElse("").replaceFirst("\\.$", ""));
    }
  }

  /** The refusal to replace a file unasked. */
  public BadInputException alreadyExists() {
    return new BadInputException(
        FileSystems.display(path) + " already exists. Add --overwrite to replace it.");
  }

  /**
   * Makes sure that a result of this size fits, where that can be known.
   *
   * @throws BadInputException if not
   */
  public void checkRoom(long bytes) throws IOException {
    if (!FileSystems.isLocal(path)) {
      return;
    }
    java.nio.file.Path ancestor = localAncestor();
    // FileStore would look for the mount point, which fails in a chroot.
    java.io.File disk = ancestor.toFile();
    long free = disk.getUsableSpace();
    // Some file systems report no sizes at all.
    if (disk.getTotalSpace() > 0 && free < bytes) {
      throw new BadInputException(
          "The result needs %s, but %s has only %s free. Choose another place."
              .formatted(
                  Quantities.bytes(bytes), FileSystems.display(ancestor), Quantities.bytes(free)));
    }
  }

  /** A mistyped path must not delete a directory of unrelated files. */
  public static void checkReplaceable(Directory parent, String name) throws IOException {
    for (String child : parent.isDirectory(name) ? parent.list(name) : Set.<String>of()) {
      if (!JOB_FILE.matcher(child).matches()) {
        throw new BadInputException(
            "%s holds %s, which is no part file, so --overwrite does not replace it. Choose another place, or remove the directory yourself."
                .formatted(FileSystems.display(parent.resolve(name)), child));
      }
    }
  }

  /** The nearest one that exists. */
  private java.nio.file.Path localAncestor() {
    java.nio.file.Path ancestor = requireNonNull(FileSystems.localPath(path).getParent());
    while (!Files.exists(ancestor, LinkOption.NOFOLLOW_LINKS)) {
      ancestor = requireNonNull(ancestor.getParent());
    }
    return ancestor;
  }

  private void checkLocal() {
    java.nio.file.Path file = FileSystems.localPath(path);
    checkTarget(Files.exists(file, LinkOption.NOFOLLOW_LINKS), Files.isDirectory(file));
    java.nio.file.Path ancestor = localAncestor();
    if (!Files.isDirectory(ancestor)) {
      throw unwritable(ancestor + " is not a directory");
    }
    if (!Files.isWritable(ancestor) || !Files.isExecutable(ancestor)) {
      throw unwritable("you may not write in " + ancestor);
    }
  }

  private void checkRemote(FileSystem fileSystem) throws IOException {
    Path file = new Path(path);
    boolean exists = fileSystem.exists(file);
    checkTarget(exists, exists && fileSystem.getFileStatus(file).isDirectory());
    Path ancestor = file.getParent();
    while (!ancestor.isRoot() && !fileSystem.exists(ancestor)) {
      ancestor = ancestor.getParent();
    }
    if (!fileSystem.getFileStatus(ancestor).isDirectory()) {
      throw unwritable(ancestor + " is not a directory");
    }
    fileSystem.access(ancestor, FsAction.WRITE_EXECUTE);
  }

  private void checkTarget(boolean exists, boolean directory) {
    String name = FileSystems.name(path);
    if (directory && (!parts || name.isEmpty())) {
      throw new BadInputException(
          FileSystems.display(path) + " is a directory. Name the file to write.");
    }

    if (name.getBytes(UTF_8).length > 255) {
      throw unwritable("its name is longer than 255 bytes");
    }
    if (exists && !overwrite) {
      throw alreadyExists();
    }
  }

  private BadInputException unwritable(String reason) {
    return new BadInputException(
        FileSystems.display(path) + " cannot be written: " + reason + ". Choose another place.");
  }
}
