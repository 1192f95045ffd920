package io.evenkeel.shell.results;

import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where the commands of a run over files publish what they leave at {@code {out}}. A worker uploads
 * it to a hidden directory, and the master renames that of the attempt which it has accepted.
 *
 * <pre>
 * NAME                       the output of the input with this name
 * _evenkeel-RUN/ATTEMPT      an output that has not been accepted yet
 * </pre>
 */
public final class OutputDirectory {
  private static final int STAMP_DIGITS = 16;

  private final Directory files;
  private final String pending;

  /** What a command left cannot be an output. Its message says why. */
  public static final class BadOutputException extends IOException {
    BadOutputException(String fault, @Nullable Throwable cause) {
      super("What it left at {out} cannot be published: " + fault + ".", cause);
    }
  }

  public OutputDirectory(FileSystems fileSystems, URI uri, String runId) throws IOException {
    this.files = Directory.at(fileSystems, uri);
    this.pending = "_evenkeel-" + runId;
  }

  public void prepare() throws IOException {
    files.mkdirs(pending);
  }

  /**
   * Copies a file or a tree, following links. It is safe to repeat.
   *
   * @param check stops it by throwing
   * @return the copy's {@link #stamp}
   */
  public String upload(Path output, String attemptId, Runnable check) throws IOException {
    List<Path> entries = entries(output);
    if (!files.exists(pending)) {
      throw new IOException(FileSystems.display(files.resolve(pending)) + " has been removed");
    }
    int prefix = FileSystems.display(output).length();
    List<String> written = new ArrayList<>();
    for (Path entry : entries) {
      check.run();
      String path = pending + "/" + attemptId + FileSystems.display(entry).substring(prefix);
      try {
        copy(entry, path, check);
      } catch (IllegalArgumentException e) {
        throw new BadOutputException(
            "the file system of --outputs does not allow the name " + entry.getFileName(), e);
      }
      written.add(path);
    }
    files.sync(written);
    return stamp(files, pending + "/" + attemptId);
  }

  /** Changes when a file, or any in a tree, is written or replaced, but not when it is renamed. */
  public static String stamp(Directory files, String path) throws IOException {
    Directory.Status status = files.status(path);
    StringJoiner text = new StringJoiner("/");
    if (status.isDirectory()) {
      for (String name : files.list(path)) {
        text.add(name).add(stamp(files, path + "/" + name));
      }
    } else {
      text.add(status.length() + ":" + status.modified());
    }
    return DigestUtils.sha256Hex(text.toString()).substring(0, STAMP_DIGITS);
  }

  /**
   * Makes a successful attempt's output the one of this name. It is safe to repeat.
   *
   * @param hasOutput if not, any earlier output is out of date, and is removed
   */
  public void commit(String attemptId, String name, boolean hasOutput) throws IOException {
    String attempt = pending + "/" + attemptId;
    if (hasOutput && !files.exists(attempt)) {
      return;
    }
    // Only a file can replace a file in one step.
    boolean inTheWay =
        files.exists(name) && (!hasOutput || files.isDirectory(name) || files.isDirectory(attempt));
    if (inTheWay) {
      files.mkdirs(pending);
      files.rename(name, attempt + ".replaced", true);
    }
    if (hasOutput) {
      files.rename(attempt, name, true);
    }
    if (inTheWay) {
      files.delete(attempt + ".replaced");
    }
  }

  /** Whether {@link #commit} has yet to replace or remove an earlier output. */
  public boolean wouldReplace(String attemptId, String name, boolean hasOutput) throws IOException {
    return files.exists(name) && (!hasOutput || isPending(attemptId));
  }

  /** Whether the attempt has an output that has yet to be committed. */
  public boolean isPending(String attemptId) throws IOException {
    return files.exists(pending + "/" + attemptId);
  }

  /** Forces the names of what has been committed to disk. */
  public void sync() throws IOException {
    files.sync(List.of("."));
  }

  /** Removes all of this run's that has not been committed. */
  public void discardPending() throws IOException {
    files.delete(pending);
  }

  private void copy(Path entry, String path, Runnable check) throws IOException {
    if (Files.isDirectory(entry)) {
      files.mkdirs(path);
      return;
    }
    try (InputStream in = NamedFiles.newInputStream(entry);
        OutputStream out = files.create(path)) {
      NamedFiles.copy(in, out, check);
    }
  }

  /** Each directory comes before what it holds. */
  private static List<Path> entries(Path output) throws BadOutputException {
    List<Path> entries;
    try (Stream<Path> tree = Files.walk(output, FileVisitOption.FOLLOW_LINKS)) {
      entries = tree.toList();
    } catch (IOException | UncheckedIOException e) {
      throw new BadOutputException(Failure.of(e).message(), e);
    }
    for (Path entry : entries) {
      if (!Files.isDirectory(entry) && !(Files.isRegularFile(entry) && Files.isReadable(entry))) {
        throw new BadOutputException(
            entry.getFileName() + " is neither a readable file nor a directory", null);
      }
      if (!FileSystems.localPath(FileSystems.display(entry)).equals(entry)) {
        throw new BadOutputException("the name " + entry.getFileName() + " is not UTF-8", null);
      }
    }
    return entries;
  }
}
