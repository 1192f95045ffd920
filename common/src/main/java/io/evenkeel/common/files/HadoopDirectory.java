package io.evenkeel.common.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.CannotObtainBlockLengthException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.ipc.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Any Hadoop file system. HDFS joins files by their blocks, with no copying. */
public record HadoopDirectory(FileSystem fileSystem, URI uri) implements Directory {
  private static final Logger LOG = LoggerFactory.getLogger(HadoopDirectory.class);

  /** The NameNode holds its write lock throughout a concat. */
  private static final int CONCAT_BATCH = 500;

  private static final int COPY_BUFFER_BYTES = 1 << 20;

  @Override
  public void forEachName(String path, Consumer<String> action) throws IOException {
    try {
      for (var entries = fileSystem.listStatusIterator(file(path)); entries.hasNext(); ) {
        action.accept(entries.next().getPath().getName());
      }
    } catch (FileNotFoundException e) {
      LOG.debug("{} is missing, and so has no names", file(path));
    }
  }

  @Override
  public long length(String path) throws IOException {
    try {
      return fileSystem.getFileStatus(file(path)).getLen();
    } catch (FileNotFoundException e) {
      return -1;
    }
  }

  @Override
  public boolean isDirectory(String path) throws IOException {
    return exists(path) && fileSystem.getFileStatus(file(path)).isDirectory();
  }

  @Override
  public Status status(String path) throws IOException {
    FileStatus found = fileSystem.getFileStatus(file(path));
    return new Status(found.isDirectory(), found.getLen(), found.getModificationTime());
  }

  /**
   * A dead writer may have left the file open. Once its DataNodes have restarted, HDFS serves such
   * a file only after recovering its lease, and until then this fails with what a {@link
   * RetryPolicy} waits out. Recovery evicts the writer, so this is not for users' files.
   */
  @Override
  public InputStream open(String path) throws IOException {
    Path file = file(path);
    try {
      return fileSystem.open(file);
    } catch (CannotObtainBlockLengthException e) {
      ResolvedPath stored = ResolvedPath.of(fileSystem, file);
      if (stored.fileSystem() instanceof DistributedFileSystem hdfs) {
        hdfs.recoverLease(stored.path());
      }
      throw new IOException(
          file + " was left open, and HDFS has yet to recover it. Try again shortly.",
          new RetriableException(e));
    }
  }

  @Override
  public OutputStream create(String path) throws IOException {
    Path file = file(path);
    return NamedFiles.named(file.toString(), fileSystem.createFile(file).overwrite(true).build());
  }

  @Override
  public OutputStream createReplicated(String path) throws IOException {
    Path file = file(path);
    var builder = ResolvedPath.of(fileSystem, file).replicatedFile().overwrite(true).recursive();
    return NamedFiles.named(file.toString(), builder.build());
  }

  @Override
  public void mkdirs(String path) throws IOException {
    if (!fileSystem.mkdirs(file(path))) {
      throw new IOException("Could not make " + file(path));
    }
  }

  /** The target grows by whole files in one step, so {@code offset} is its length. */
  @Override
  public void concat(String target, long offset, List<String> sources) throws IOException {
    ResolvedPath stored = ResolvedPath.of(fileSystem, file(target));
    // Other file systems have no concat, or one that drops what the target held.
    int joined =
        stored.fileSystem() instanceof DistributedFileSystem ? concatBlocks(stored, sources) : 0;
    if (joined < sources.size()) {
      copy(target, sources.subList(joined, sources.size()));
    }
  }

  /** A closed file is on several nodes, and the NameNode has logged its name. */
  @Override
  public void sync(Collection<String> paths) {}

  @Override
  public void rename(String from, String to, boolean overwrite) throws IOException {
    try {
      FileSystems.rename(
          fileSystem, file(from), file(to), overwrite ? Rename.OVERWRITE : Rename.NONE);
    } catch (FileAlreadyExistsException e) {
      throw new java.nio.file.FileAlreadyExistsException(file(to).toString());
    }
  }

  @Override
  public void delete(String path) throws IOException {
    fileSystem.delete(file(path), true);
  }

  /** Returns how many HDFS joined. It refuses in encryption zones, and files in a snapshot. */
  private int concatBlocks(ResolvedPath target, List<String> sources) throws IOException {
    URI directory = target.path().getParent().toUri();
    int joined = 0;
    try {
      while (joined < sources.size()) {
        Path[] batch =
            sources.subList(joined, Math.min(sources.size(), joined + CONCAT_BATCH)).stream()
                .map(source -> new Path(FileSystems.child(directory, file(source).getName())))
                .toArray(Path[]::new);
        target.fileSystem().concat(target.path(), batch);
        joined += batch.length;
      }
    } catch (IllegalArgumentException | IOException e) {
      if (RetryPolicy.isTransient(e)) {
        throw e;
      }
      LOG.info(
          "Copying the parts of {}, because concat was refused: {}", target.path(), e.toString());
    }
    return joined;
  }

  private void copy(String target, List<String> sources) throws IOException {
    String copy = target + ".joined";
    try (OutputStream out = create(copy)) {
      for (String part : Stream.concat(Stream.of(target), sources.stream()).toList()) {
        try (InputStream in = open(part)) {
          IOUtils.copyBytes(in, out, COPY_BUFFER_BYTES, false);
        }
      }
    }
    rename(copy, target, true);
  }

  private Path file(String path) {
    return path.equals(".") ? new Path(uri) : new Path(resolve(path));
  }
}
