package io.evenkeel.appmaster.journal;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Local files without modes or links. Hadoop would start a process for each create and rename. */
final class NonForkingFileSystem extends RawLocalFileSystem {
  NonForkingFileSystem() throws IOException {
    initialize(URI.create("file:///"), new Configuration(false));
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return getFileStatus(path);
  }
}
