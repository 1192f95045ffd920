package io.evenkeel.common.commit;

import io.evenkeel.common.files.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Any Hadoop file system. HDFS joins parts by their blocks, with no copying. */
final class HadoopStore implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(HadoopStore.class);

  /** The NameNode holds its write lock throughout a concat. */
  private static final int CONCAT_BATCH = 500;

  private static final int COPY_BUFFER_BYTES = 1 << 20;

  private final FileSystem fileSystem;

  HadoopStore(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  @Override
  public long length(URI file) throws IOException {
    try {
      return fileSystem.getFileStatus(new Path(file)).getLen();
    } catch (FileNotFoundException e) {
      return -1;
    }
  }

  @Override
  public void makeDirectory(URI directory, long bytes) throws IOException {
    if (!fileSystem.mkdirs(new Path(directory))) {
      throw new IOException("Could not make " + FileSystems.display(directory));
    }
  }

  @Override
  public void write(URI file, byte[] bytes) throws IOException {
    try (OutputStream out = create(new Path(file))) {
      out.write(bytes);
    }
  }

  @Override
  public void join(List<Part> parts) throws IOException {
    Path whole = new Path(parts.get(0).path());
    // Other file systems have no concat, or one that drops what the target held.
    if (fileSystem instanceof DistributedFileSystem) {
      concat(whole, unjoined(parts));
    }
    List<Path> rest = unjoined(parts);
    if (!rest.isEmpty()) {
      copy(whole, rest);
    }
  }

  @Override
  public void publish(URI file, Output output) throws IOException {
    try {
      FileUtil.rename(
          fileSystem,
          new Path(file),
          new Path(output.path()),
          output.overwrite() ? Rename.OVERWRITE : Rename.NONE);
    } catch (FileAlreadyExistsException e) {
      throw output.alreadyExists();
    }
  }

  @Override
  public void remove(URI directory) throws IOException {
    fileSystem.delete(new Path(directory), true);
  }

  /** The first part's length tells how many of the others it has taken in. */
  private List<Path> unjoined(List<Part> parts) throws IOException {
    Part first = parts.get(0);
    long length = length(first.path());
    long joined = first.length();
    List<Path> rest = new ArrayList<>();
    for (Part part : parts.subList(1, parts.size())) {
      if (joined < length) {
        joined += part.length();
      } else {
        verify(part);
        rest.add(new Path(part.path()));
      }
    }
    verify(new Part(first.path(), joined));
    return rest;
  }

  /** Joins as many as HDFS allows. It refuses in encryption zones, and parts in a snapshot. */
  private void concat(Path whole, List<Path> rest) {
    try {
      for (int from = 0; from < rest.size(); from += CONCAT_BATCH) {
        List<Path> batch = rest.subList(from, Math.min(rest.size(), from + CONCAT_BATCH));
        fileSystem.concat(whole, batch.toArray(Path[]::new));
      }
    } catch (IllegalArgumentException | IOException e) {
      LOG.info("Copying the parts of {}, because concat was refused: {}", whole, e.toString());
    }
  }

  private void copy(Path whole, List<Path> rest) throws IOException {
    Path copy = whole.suffix(".joined");
    try (OutputStream out = create(copy)) {
      for (Path part : Stream.concat(Stream.of(whole), rest.stream()).toList()) {
        try (InputStream in = fileSystem.open(part)) {
          IOUtils.copyBytes(in, out, COPY_BUFFER_BYTES, false);
        }
      }
    }
    FileUtil.rename(fileSystem, copy, whole, Rename.OVERWRITE);
  }

  private OutputStream create(Path file) throws IOException {
    return fileSystem.createFile(file).overwrite(true).build();
  }
}
