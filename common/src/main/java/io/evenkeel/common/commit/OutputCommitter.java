package io.evenkeel.common.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Joins part files into one output. A crash or a failed call at any point leaves a state that
 * {@link #commit} can tell and go on from:
 *
 * <ol>
 *   <li>The first part grows until it is the whole output, and is forced to disk.
 *   <li>A marker, which holds that part's name, says that it is.
 *   <li>It is renamed to the output. So a marker with no first part means that all is done.
 * </ol>
 *
 * Only finished attempts' parts are used, so no stale writer can change the output.
 */
public final class OutputCommitter {
  private static final String MARKER = "_whole";
  private static final String HEADER = "_header";

  /** A check that must pass just before the output appears. */
  public interface Precondition {
    void check() throws IOException;
  }

  private final Directory parent;
  private final String workingDirectory;
  private final String output;
  private final boolean overwrite;

  /** Both the directory of the parts and the output are names in {@code parent}. */
  public OutputCommitter(
      Directory parent, String workingDirectory, String output, boolean overwrite) {
    this.parent = parent;
    this.workingDirectory = workingDirectory;
    this.output = output;
    this.overwrite = overwrite;
  }

  /**
   * Publishes the output, unless that has been done.
   *
   * @param header what comes before the parts, if the first does not hold it
   * @throws FileAlreadyExistsException if that would replace a file unasked
   */
  public void commit(byte[] header, List<PartFile> parts, Precondition precondition)
      throws IOException {
    List<PartFile> all = new ArrayList<>(parts);
    boolean headed = header.length > 0 || parts.isEmpty();
    if (headed) {
      all.add(0, new PartFile(HEADER, header.length));
    }
    String whole = path(all.get(0).name());
    long length = all.stream().mapToLong(PartFile::length).sum();
    if (!parent.exists(path(MARKER))) {
      if (headed) {
        startWithHeader(whole, header);
      }
      join(all);
      verify(whole, length);
      parent.sync(List.of(whole));
      write(path(MARKER), all.get(0).name().getBytes(UTF_8));
    }
    if (parent.exists(whole)) {
      check(precondition);
      verify(whole, length);
      parent.rename(whole, output, overwrite);
    } else {
      // The precondition may be false by now: the output can have replaced an input.
      verify(output, length);
    }
    parent.sync(List.of("."));
  }

  /**
   * Removes the directory of the parts. It is safe to repeat.
   *
   * @return where the output is kept, if it was whole and could not take its name
   */
  public Optional<URI> cleanUp() throws IOException {
    String kept = workingDirectory + ".result";
    if (parent.exists(path(MARKER))) {
      String whole = read(path(MARKER));
      // Release 0.1.0 left the marker empty.
      if (!whole.isEmpty() && parent.exists(path(whole))) {
        parent.rename(path(whole), kept, false);
      }
    }
    parent.delete(workingDirectory);
    return parent.exists(kept) ? Optional.of(parent.resolve(kept)) : Optional.empty();
  }

  /** An output that fails the check may be wrong, so it loses its marker and is not kept. */
  private void check(Precondition precondition) throws IOException {
    try {
      precondition.check();
    } catch (JobFailedException e) {
      try (Closeable unmark = () -> parent.delete(path(MARKER))) {
        throw e;
      }
    }
  }

  /** It replaces nothing, or a stale master could cut short what its successor has joined. */
  private void startWithHeader(String whole, byte[] header) throws IOException {
    long length = parent.length(whole);
    if (length >= header.length) {
      return;
    }
    if (length >= 0) {
      // Release 0.1.0 wrote it in place, so a crash could leave half of it.
      parent.delete(whole);
    }
    String draft = whole + "." + UUID.randomUUID();
    write(draft, header);
    try {
      parent.rename(draft, whole, false);
    } catch (FileAlreadyExistsException writtenByAnotherMaster) {
      parent.delete(draft);
    }
  }

  /** The first part's length tells how many of the others it has taken in. */
  private void join(List<PartFile> parts) throws IOException {
    String whole = path(parts.get(0).name());
    long length = parent.length(whole);
    long joined = parts.get(0).length();
    if (length < joined) {
      verify(whole, joined);
    }
    List<String> rest = new ArrayList<>();
    for (PartFile part : parts.subList(1, parts.size())) {
      if (rest.isEmpty() && joined + part.length() <= length) {
        joined += part.length();
      } else if (part.length() > 0) {
        // HDFS would refuse to concat an empty one.
        verify(path(part.name()), part.length());
        rest.add(path(part.name()));
      }
    }
    parent.concat(whole, joined, rest);
  }

  private void verify(String path, long expected) throws IOException {
    long length = parent.length(path);
    if (length != expected) {
      throw new IOException(
          "The result's part %s should have %s bytes, but %s"
              .formatted(
                  FileSystems.display(parent.resolve(path)),
                  expected,
                  length < 0 ? "is missing" : "has " + length));
    }
  }

  private String read(String path) throws IOException {
    try (InputStream in = parent.open(path)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private void write(String path, byte[] bytes) throws IOException {
    try (OutputStream out = parent.create(path)) {
      out.write(bytes);
    }
  }

  private String path(String name) {
    return workingDirectory + "/" + name;
  }
}
