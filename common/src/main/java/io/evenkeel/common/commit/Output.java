package io.evenkeel.common.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardCopyOption;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.security.AccessControlException;

/**
 * Where a job's result goes.
 *
 * @param overwrite whether it may replace a file
 */
public record Output(@JsonProperty("path") URI path, @JsonProperty("overwrite") boolean overwrite) {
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

  /** Gives a finished local file the output's name, in one step. */
  public void publishLocal(java.nio.file.Path finished) throws IOException {
    java.nio.file.Path target = FileSystems.localPath(path);
    if (overwrite) {
      Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
      return;
    }
    try {
      Files.move(finished, target);
    } catch (java.nio.file.FileAlreadyExistsException e) {
      throw alreadyExists();
    }
  }

  private void checkLocal() {
    java.nio.file.Path file = FileSystems.localPath(path);
    checkTarget(Files.exists(file, LinkOption.NOFOLLOW_LINKS), Files.isDirectory(file));
    java.nio.file.Path ancestor = requireNonNull(file.getParent());
    while (!Files.exists(ancestor, LinkOption.NOFOLLOW_LINKS)) {
      ancestor = requireNonNull(ancestor.getParent());
    }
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
    if (directory) {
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
