package io.evenkeel.common.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/** A directory on any file system, which may not exist yet. Paths are relative to it. */
public interface Directory {
  /** {@code modified} is in the file system's own unit, since it is only compared. */
  record Status(boolean isDirectory, long length, long modified) {}

  static Directory at(FileSystems fileSystems, URI uri) throws IOException {
    return FileSystems.isLocal(uri)
        ? new LocalDirectory(uri)
        : new HadoopDirectory(fileSystems.of(uri), uri);
  }

  /** The directory that holds a file. */
  static Directory parentOf(FileSystems fileSystems, URI file) throws IOException {
    return at(fileSystems, new Path(file).getParent().toUri());
  }

  URI uri();

  default URI resolve(String path) {
    return FileSystems.child(uri(), path);
  }

  /** The names in a directory, and none if it is missing. */
  default NavigableSet<String> list(String path) throws IOException {
    NavigableSet<String> names = new TreeSet<>();
    forEachName(path, names::add);
    return names;
  }

  /** The same names in any order, for a directory that may have too many to hold at once. */
  void forEachName(String path, Consumer<String> action) throws IOException;

  /** The length of a file, or -1 if nothing has this path. */
  long length(String path) throws IOException;

  default boolean exists(String path) throws IOException {
    return length(path) >= 0;
  }

  boolean isDirectory(String path) throws IOException;

  /** Of something that exists. A link is not followed. */
  Status status(String path) throws IOException;

  InputStream open(String path) throws IOException;

  /** Creates or replaces a file. It fails if the parent is gone, as a stale writer should. */
  OutputStream create(String path) throws IOException;

  /**
   * Creates or replaces a file, and makes its parents. It is never erasure-coded, since such a file
   * can be read only once it is closed, and wastes blocks if it is small.
   */
  OutputStream createReplicated(String path) throws IOException;

  void mkdirs(String path) throws IOException;

  /**
   * Appends files beside the target to it, in order, and may delete them. If it is cut short, those
   * that the target does not hold whole are still there.
   *
   * @param offset where the whole files in the target end
   */
  void concat(String target, long offset, List<String> sources) throws IOException;

  /** Forces files' bytes, and directories' names, to disk where the file system is local. */
  void sync(Collection<String> paths) throws IOException;

  /**
   * Renames in one step.
   *
   * @throws FileAlreadyExistsException if the new name is taken, unless {@code overwrite}
   */
  void rename(String from, String to, boolean overwrite) throws IOException;

  /** Removes a file or a whole tree, if it is there. */
  void delete(String path) throws IOException;
}
