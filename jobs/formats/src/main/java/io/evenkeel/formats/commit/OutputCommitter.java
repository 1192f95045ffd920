package io.evenkeel.formats.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Makes one output of attempts' parts: a file, or a directory of files. A crash or a failed call at
 * any point leaves a state that a repeated commit can tell and go on from:
 *
 * <ol>
 *   <li>The output is put together in the working directory, and is forced to disk. A file grows
 *       from its first part. A directory takes in each of its files once that is whole.
 *   <li>A marker, which holds the output's name there, says that it is whole.
 *   <li>It is renamed to the output. So a marker that names nothing means that all is done.
 * </ol>
 *
 * Only finished attempts' parts are used, so no stale writer can change the output.
 */
public final class OutputCommitter implements Committer {
  /** Where a directory is put together, within the working directory. */
  static final String RESULT = "_result";

  private static final String MARKER = "_whole";

  /**
   * No rename replaces a directory, so the earlier output first moves into the new one, under this
   * hidden name. A stale master cannot do that to its successor's output, which has left by then.
   */
  private static final String REPLACED = ".evenkeel-replaced";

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

  @Override
  public void commit(OutputFile file, Precondition precondition) throws IOException {
    String first = pieces(file, "").get(0).name();
    String whole = path(first);
    if (!parent.exists(path(MARKER))) {
      assemble(file, "");
      parent.sync(List.of(whole));
      write(path(MARKER), first.getBytes(UTF_8));
    }
    if (parent.exists(whole)) {
      check(precondition);
      verify(whole, file.length());
      parent.rename(whole, output, overwrite);
    } else {
      // The precondition may be false by now: the output can have replaced an input.
      verify(output, file.length());
    }
    parent.sync(List.of("."));
  }

  @Override
  public void commit(Map<String, OutputFile> files, Precondition precondition) throws IOException {
    String whole = path(RESULT);
    if (!parent.exists(path(MARKER))) {
      parent.mkdirs(whole);
      List<String> written = new ArrayList<>(List.of(whole, whole + "/" + SUCCESS));
      for (Map.Entry<String, OutputFile> file : files.entrySet()) {
        String target = whole + "/" + file.getKey();
        if (!parent.exists(target)) {
          parent.rename(assemble(file.getValue(), "-" + file.getKey()), target, false);
        }
        written.add(target);
      }
      write(whole + "/" + SUCCESS, new byte[0]);
      parent.sync(written);
    }
    String place = parent.exists(whole) ? whole : output;
    for (Map.Entry<String, OutputFile> file : files.entrySet()) {
      verify(place + "/" + file.getKey(), file.getValue().length());
    }
    publishDirectory(precondition);
  }

  @Override
  public Optional<URI> cleanUp() throws IOException {
    String kept = workingDirectory + KEPT;
    if (parent.exists(path(MARKER))) {
      String whole = read(path(MARKER));
      if (whole.equals(RESULT)) {
        settleReplaced();
      }
      // Release 0.1.0 left the marker empty.
      if (!whole.isEmpty() && parent.exists(path(whole))) {
        parent.rename(path(whole), kept, false);
      }
    }
    parent.delete(workingDirectory);
    return parent.exists(kept) ? Optional.of(parent.resolve(kept)) : Optional.empty();
  }

  @Override
  public URI replacedOutput() {
    return parent.resolve(replaced());
  }

  /** Publishes {@link #RESULT}, which is whole and on disk, unless that has been done. */
  void publishDirectory(Precondition precondition) throws IOException {
    String whole = path(RESULT);
    if (parent.exists(whole)) {
      writeOnce(path(MARKER), RESULT.getBytes(UTF_8));
      // The precondition held before the earlier output, which may be an input, was moved.
      if (!parent.exists(replaced())) {
        check(precondition);
        if (overwrite && parent.exists(output)) {
          OutputSpec.checkReplaceable(parent, output);
          parent.rename(output, replaced(), false);
        }
      }
      parent.rename(whole, output, false);
    }
    parent.sync(List.of("."));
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

  /** Joins a file, and returns where it is. The suffix tells its pieces from other files'. */
  private String assemble(OutputFile file, String suffix) throws IOException {
    List<PartFile> pieces = pieces(file, suffix);
    String whole = path(pieces.get(0).name());
    if (needsHeader(file)) {
      writeOnce(whole, file.header());
    }
    if (file.footer().length > 0) {
      writeOnce(path(pieces.get(pieces.size() - 1).name()), file.footer());
    }
    join(pieces);
    verify(whole, file.length());
    return whole;
  }

  private static List<PartFile> pieces(OutputFile file, String suffix) {
    List<PartFile> pieces = new ArrayList<>(file.parts());
    if (needsHeader(file)) {
      pieces.add(0, new PartFile("_header" + suffix, file.header().length));
    }
    if (file.footer().length > 0) {
      pieces.add(new PartFile("_footer" + suffix, file.footer().length));
    }
    return pieces;
  }

  private static boolean needsHeader(OutputFile file) {
    return file.header().length > 0 || file.parts().isEmpty();
  }

  /** It replaces nothing, or a stale master could cut short what its successor has joined. */
  private void writeOnce(String path, byte[] bytes) throws IOException {
    long length = parent.length(path);
    if (length >= bytes.length) {
      return;
    }
    if (length >= 0) {
      // Release 0.1.0 wrote a header in place, so a crash could leave half of it.
      parent.delete(path);
    }
    String temporary = path + "." + UUID.randomUUID();
    write(temporary, bytes);
    try {
      parent.rename(temporary, path, false);
    } catch (FileAlreadyExistsException writtenByAnotherMaster) {
      parent.delete(temporary);
    }
  }

  /** Removes the earlier output if the new one has its place, and otherwise puts it back. */
  private void settleReplaced() throws IOException {
    if (parent.isDirectory(output)) {
      parent.delete(output + "/" + REPLACED);
    } else if (parent.exists(replaced()) && !parent.exists(output)) {
      parent.rename(replaced(), output, false);
    }
  }

  private String replaced() {
    return path(RESULT + "/" + REPLACED);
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
    verify(parent, path, expected);
  }

  static void verify(Directory parent, String path, long expected) throws IOException {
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
