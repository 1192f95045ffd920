package io.evenkeel.formats.input;

import io.evenkeel.common.files.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;

/** The names in a directory, hidden ones included. */
record Listing(URI directory, List<String> files, List<String> directories) {
  /**
   * Lists a directory.
   *
   * @throws BadInputException if the user may not
   */
  static Listing of(FileSystems fileSystems, URI directory) throws IOException {
    List<String> files = new ArrayList<>();
    List<String> directories = new ArrayList<>();
    try {
      if (FileSystems.isLocal(directory)) {
        try (Stream<Path> entries = Files.list(FileSystems.localPath(directory))) {
          for (Path entry : entries.toList()) {
            String path = FileSystems.display(entry);
            (Files.isDirectory(entry) ? directories : files)
                .add(path.substring(path.lastIndexOf('/') + 1));
          }
        }
      } else {
        for (FileStatus entry : fileSystems.of(directory).listStatus(hadoopPath(directory))) {
          (entry.isDirectory() ? directories : files).add(entry.getPath().getName());
        }
      }
    } catch (AccessDeniedException | AccessControlException e) {
      throw FileSystems.unreadable(directory, e);
    }
    return new Listing(directory, files, directories);
  }

  /** False also for a path that is out of reach. Pinning it then says what is wrong. */
  static boolean isDirectory(FileSystems fileSystems, URI path) throws IOException {
    return FileSystems.isLocal(path)
        ? Files.isDirectory(FileSystems.localPath(path))
        : status(fileSystems, path).filter(FileStatus::isDirectory).isPresent();
  }

  static boolean exists(FileSystems fileSystems, URI path) throws IOException {
    return FileSystems.isLocal(path)
        ? Files.exists(FileSystems.localPath(path), LinkOption.NOFOLLOW_LINKS)
        : status(fileSystems, path).isPresent();
  }

  boolean holds(String name) {
    return files.contains(name) || directories.contains(name);
  }

  URI child(String name) {
    return FileSystems.child(directory, name);
  }

  private static Optional<FileStatus> status(FileSystems fileSystems, URI path) throws IOException {
    try {
      return Optional.of(fileSystems.of(path).getFileStatus(hadoopPath(path)));
    } catch (FileNotFoundException
        | AccessControlException
        | UnsupportedFileSystemException
        | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static org.apache.hadoop.fs.Path hadoopPath(URI path) {
    return new org.apache.hadoop.fs.Path(path);
  }
}
