package io.evenkeel.formats.io;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;

/** Lists the data files of a directory that Spark or MapReduce wrote. */
public final class PartFiles {
  /** Each costs the NameNode several calls, and the master memory while the job runs. */
  public static final int MAX_PARTS = 20_000;

  private PartFiles() {}

  /**
   * Pins the file at this path or, if it is a directory, its parts in the order of their names.
   *
   * @throws BadInputException if there is nothing to read
   */
  public static List<PinnedFile> pin(FileSystems fileSystems, URI path) throws IOException {
    Optional<List<String>> listing = names(fileSystems, path);
    if (listing.isEmpty()) {
      return List.of(PinnedFile.pin(fileSystems, path));
    }
    String directory = FileSystems.display(path);
    if (listing.get().contains("_temporary") && !listing.get().contains("_SUCCESS")) {
      throw new BadInputException(
          directory
              + " holds _temporary and no _SUCCESS, so the job that writes it has not finished."
              + " Wait for it, or run it again.");
    }
    List<String> names =
        listing.get().stream()
            .filter(name -> !name.startsWith("_") && !name.startsWith("."))
            .sorted()
            .toList();
    if (names.isEmpty()) {
      throw new BadInputException(directory + " is a directory with no part files. Name a file.");
    }
    if (names.size() > MAX_PARTS) {
      throw new BadInputException(
          "%s has %s, past the limit of %s. Write it in fewer parts."
              .formatted(
                  directory, Quantities.count(names.size(), "file"), Quantities.number(MAX_PARTS)));
    }
    List<PinnedFile> parts = new ArrayList<>();
    for (String name : names) {
      parts.add(PinnedFile.pin(fileSystems, FileSystems.child(path, name)));
    }
    return parts;
  }

  /** Empty for all but a directory. Pinning the path then says what is wrong with it. */
  private static Optional<List<String>> names(FileSystems fileSystems, URI path)
      throws IOException {
    try {
      return FileSystems.isLocal(path) ? localNames(path) : remoteNames(fileSystems.of(path), path);
    } catch (AccessDeniedException | AccessControlException e) {
      throw FileSystems.unreadable(path, e);
    } catch (FileNotFoundException | UnsupportedFileSystemException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static Optional<List<String>> localNames(URI path) throws IOException {
    java.nio.file.Path directory = FileSystems.localPath(path);
    if (!Files.isDirectory(directory)) {
      return Optional.empty();
    }
    try (Stream<java.nio.file.Path> files = Files.list(directory)) {
      return Optional.of(
          files
              .map(FileSystems::display)
              .map(file -> file.substring(file.lastIndexOf('/') + 1))
              .toList());
    }
  }

  private static Optional<List<String>> remoteNames(FileSystem fileSystem, URI path)
      throws IOException {
    org.apache.hadoop.fs.Path directory = new org.apache.hadoop.fs.Path(path);
    if (!fileSystem.getFileStatus(directory).isDirectory()) {
      return Optional.empty();
    }
    return Optional.of(
        Stream.of(fileSystem.listStatus(directory)).map(file -> file.getPath().getName()).toList());
  }
}
