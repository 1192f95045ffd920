package io.evenkeel.shell.results;

import io.evenkeel.common.files.FileIo;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

record HadoopFolder(FileSystem fileSystem, Path root) implements Folder {
  @Override
  public NavigableSet<String> list(String path) throws IOException {
    try {
      return Arrays.stream(fileSystem.listStatus(resolve(path)))
          .map(entry -> entry.getPath().getName())
          .collect(Collectors.toCollection(TreeSet::new));
    } catch (FileNotFoundException e) {
      return new TreeSet<>();
    }
  }

  @Override
  public boolean exists(String path) throws IOException {
    return fileSystem.exists(resolve(path));
  }

  @Override
  public InputStream open(String path) throws IOException {
    return fileSystem.open(resolve(path));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    // An erasure-coded file can be read only once it is closed, and wastes blocks if it is small.
    var builder = fileSystem.createFile(resolve(path)).overwrite(true).recursive();
    if (builder instanceof DistributedFileSystem.HdfsDataOutputStreamBuilder hdfs) {
      hdfs.replicate();
    }
    return FileIo.named(resolve(path).toString(), builder.build());
  }

  @Override
  public void move(String from, String to) throws IOException {
    FileUtil.rename(fileSystem, resolve(from), resolve(to), Options.Rename.OVERWRITE);
  }

  @Override
  public void delete(String path) throws IOException {
    fileSystem.delete(resolve(path), true);
  }

  private Path resolve(String path) {
    return new Path(root, path);
  }
}
