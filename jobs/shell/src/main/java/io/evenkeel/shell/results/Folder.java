package io.evenkeel.shell.results;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.NavigableSet;
import org.apache.hadoop.fs.Path;

/** A directory that may not exist yet. Paths are relative to it, and parents are made as needed. */
public sealed interface Folder permits LocalFolder, HadoopFolder {
  static Folder at(FileSystems fileSystems, URI uri) throws IOException {
    return FileSystems.isLocal(uri)
        ? new LocalFolder(FileSystems.localPath(uri))
        : new HadoopFolder(fileSystems.of(uri), new Path(uri));
  }

  /** The names in a directory, and none if it is missing. */
  NavigableSet<String> list(String path) throws IOException;

  boolean exists(String path) throws IOException;

  InputStream open(String path) throws IOException;

  OutputStream create(String path) throws IOException;

  /** Renames in one step, replacing a file that has the new name. */
  void move(String from, String to) throws IOException;

  /** Removes a file or a whole tree, if it is there. */
  void delete(String path) throws IOException;
}
