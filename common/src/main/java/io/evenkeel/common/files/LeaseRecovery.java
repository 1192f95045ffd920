package io.evenkeel.common.files;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.CannotObtainBlockLengthException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.ipc.RetriableException;

/**
 * Opens files that a dead writer may have left open. Once its DataNodes have restarted, HDFS serves
 * such a file only after recovering its lease. That evicts the writer, so it is not for users'
 * files.
 */
public final class LeaseRecovery {
  private LeaseRecovery() {}

  /** While the lease is being recovered, it fails with what a {@link RetryPolicy} waits out. */
  public static InputStream open(FileSystem fileSystem, Path file) throws IOException {
    try {
      return fileSystem.open(file);
    } catch (CannotObtainBlockLengthException e) {
      Path stored = fileSystem.resolvePath(file);
      if (stored.getFileSystem(fileSystem.getConf()) instanceof DistributedFileSystem hdfs) {
        hdfs.recoverLease(stored);
      }
      throw new IOException(
          file + " was left open, and HDFS has yet to recover it. Try again shortly.",
          new RetriableException(e));
    }
  }
}
