package io.evenkeel.formats.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.Directory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Set;

/**
 * The earlier output that a directory replaces in an object store. The new files appear one by one,
 * and would overwrite its own, so it first moves to a hidden name. It returns from there unless the
 * new directory becomes whole.
 *
 * <p>The store moves a file by copying and then deleting it, so each is always in one place or in
 * both. {@code _SUCCESS} leaves first and returns last. Each call is safe to repeat.
 */
final class ReplacedOutput {
  /** Says that all of the earlier output has moved, and lists the names of the new files. */
  private static final String MARKER = "_replacing";

  private final Directory parent;
  private final String workingDirectory;
  private final String output;
  private final String marker;

  /** Outside the working directory, which a user may be told to remove. */
  private final String backup;

  ReplacedOutput(Directory parent, String workingDirectory, String output) {
    this.parent = parent;
    this.workingDirectory = workingDirectory;
    this.output = output;
    this.marker = workingDirectory + "/" + MARKER;
    this.backup = workingDirectory + ".replaced";
  }

  URI location() {
    return parent.resolve(backup);
  }

  boolean exists() throws IOException {
    return parent.exists(backup);
  }

  /** Makes way for files with these names. */
  void moveAside(Set<String> newNames) throws IOException {
    if (parent.exists(marker)) {
      return;
    }
    moveSuccess(output, backup);
    moveAll(output, backup);
    try (OutputStream out = parent.create(marker)) {
      out.write(String.join("\n", newNames).getBytes(UTF_8));
    }
  }

  /** Puts it back, unless the output is whole, and removes the hidden copy. */
  void restoreOrDelete() throws IOException {
    if (!exists()) {
      return;
    }
    String sign = parent.isDirectory(output) ? output + "/" + Committer.SUCCESS : output;
    if (!parent.exists(sign)) {
      deleteNewFiles();
      moveAll(backup, output);
      moveSuccess(backup, output);
    }
    parent.delete(backup);
  }

  private void deleteNewFiles() throws IOException {
    if (!parent.exists(marker)) {
      return;
    }
    try (InputStream in = parent.open(marker)) {
      for (String name : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        parent.delete(output + "/" + name);
      }
    }
    // The earlier output may be a file.
    if (parent.list(output).isEmpty()) {
      parent.delete(output);
    }
    parent.delete(marker);
  }

  /** Moves a file, or what a directory holds beside {@code _SUCCESS}. */
  private void moveAll(String from, String to) throws IOException {
    if (!parent.isDirectory(from)) {
      move(from, to);
      return;
    }
    List<String> names =
        parent.list(from).stream().filter(name -> !name.equals(Committer.SUCCESS)).toList();
    parent.mkdirs(to);
    ParallelSteps.forEach(names, name -> move(from + "/" + name, to + "/" + name));
  }

  private void moveSuccess(String from, String to) throws IOException {
    String name = "/" + Committer.SUCCESS;
    if (parent.isDirectory(from) && parent.exists(from + name)) {
      parent.mkdirs(to);
      move(from + name, to + name);
    }
  }

  private void move(String from, String to) throws IOException {
    // A master that was paused must not move what its successor has published.
    if (parent.exists(marker) || !parent.exists(workingDirectory)) {
      throw new IOException("Another master has replaced " + output);
    }
    if (parent.isDirectory(from)) {
      moveSuccess(from, to);
      moveAll(from, to);
      parent.delete(from);
    } else if (parent.exists(from)) {
      parent.rename(from, to, /* overwrite= */ true);
    }
  }
}
