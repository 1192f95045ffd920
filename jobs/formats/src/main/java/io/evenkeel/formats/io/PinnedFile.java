package io.evenkeel.formats.io;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.security.AccessControlException;

/**
 * One version of an input file.
 *
 * @param inode 0 where the file system has none
 */
public record PinnedFile(
    @JsonProperty("path") URI path,
    @JsonProperty("inode") long inode,
    @JsonProperty("length") long length,
    @JsonProperty("modifiedNanos") long modifiedNanos)
    implements LogicalFile {
  /**
   * Pins the version that is there now.
   *
   * @throws BadInputException if it is missing, out of reach or not a plain file
   */
  public static PinnedFile pin(FileSystems fileSystems, URI path) throws IOException {
    String name = FileSystems.display(path);
    try {
      return FileSystems.isLocal(path) ? pinLocal(path) : pinRemote(fileSystems.of(path), path);
    } catch (FileNotFoundException | NoSuchFileException e) {
      throw new BadInputException(name + " does not exist. Check the path.", e);
    } catch (AccessDeniedException | AccessControlException e) {
      throw FileSystems.unreadable(path, e);
    } catch (FileSystemException e) {
      throw new BadInputException(name + " cannot be read: " + e.getReason() + ".", e);
    } catch (UnsupportedFileSystemException | IllegalArgumentException e) {
      // The second is how Hadoop refuses an unknown host or a name that it does not allow.
      throw new BadInputException(name + " cannot be read: " + e.getMessage(), e);
    }
  }

  @Override
  public RangeReader open(FileSystems fileSystems) throws IOException {
    return RangeReader.open(fileSystems, path);
  }

  @Override
  public void check(FileSystems fileSystems) throws IOException {
    String changed =
        "The input "
            + FileSystems.display(path)
            + " changed while the job was running. Run the job again once nothing is writing it.";
    PinnedFile now;
    try {
      now = fileSystems.retryPolicy().call(() -> pin(fileSystems, path));
    } catch (BadInputException e) {
      throw new JobFailedException(changed + " Now: " + e.getMessage(), e);
    }
    if (!equals(now)) {
      throw new JobFailedException(changed);
    }
  }

  private static PinnedFile pinLocal(URI path) throws IOException {
    Map<String, Object> attributes =
        Files.readAttributes(
            FileSystems.localPath(path), "unix:ino,size,lastModifiedTime,isDirectory,isOther");
    if (Boolean.TRUE.equals(attributes.get("isDirectory"))) {
      throw directory(path);
    }
    if (Boolean.TRUE.equals(attributes.get("isOther"))) {
      throw new BadInputException(
          FileSystems.display(path) + " is a pipe or a device. Save its contents to a file first.");
    }
    return new PinnedFile(
        path,
        (Long) requireNonNull(attributes.get("ino")),
        (Long) requireNonNull(attributes.get("size")),
        ((FileTime) requireNonNull(attributes.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS));
  }

  private static PinnedFile pinRemote(FileSystem fileSystem, URI path) throws IOException {
    FileStatus status = fileSystem.getFileStatus(new Path(path));
    if (status.isDirectory()) {
      throw directory(path);
    }
    return new PinnedFile(
        path,
        status instanceof HdfsFileStatus hdfs ? hdfs.getFileId() : 0,
        status.getLen(),
        TimeUnit.MILLISECONDS.toNanos(status.getModificationTime()));
  }

  private static BadInputException directory(URI path) {
    return new BadInputException(FileSystems.display(path) + " is a directory. Name a file.");
  }
}
