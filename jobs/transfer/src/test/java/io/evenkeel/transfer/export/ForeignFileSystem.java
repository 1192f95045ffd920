package io.evenkeel.transfer.export;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.CompositeCrcFileChecksum;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.util.DataChecksum;

/** Local files under another scheme, with faults that a real HDFS cannot be made to show on cue. */
public final class ForeignFileSystem extends RawLocalFileSystem {
  static final String SETTING = "-Dfs.foreign.impl=" + ForeignFileSystem.class.getName();

  /** Is listed as {@code ..}. */
  static final String ESCAPING = "escaping";

  /** Has a wrong checksum. */
  static final String ROTTEN = "rotten";

  /** A directory whose listing fails. */
  static final String UNLISTABLE = "unlistable";

  /** A directory that has become a file by the time it is listed. */
  static final String REPLACED = "replaced";

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return switch (path.getName()) {
      case UNLISTABLE -> throw new IOException("Connection reset");
      case REPLACED -> new FileStatus[] {new FileStatus(0, false, 1, 1 << 20, 0, path)};
      default -> super.listStatus(path);
    };
  }

  @Override
  public URI getUri() {
    return URI.create("foreign:///");
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path.toString());
    }
    Path listed =
        new Path("foreign", null, file.getPath()) {
          @Override
          public String getName() {
            return super.getName().replace(ESCAPING, "..");
          }
        };
    return new FileStatus(
        file.length(), file.isDirectory(), 1, 1 << 20, file.lastModified(), listed);
  }

  @Override
  public FileChecksum getFileChecksum(Path path) throws IOException {
    CRC32C crc = new CRC32C();
    crc.update(Files.readAllBytes(pathToFile(path).toPath()));
    int value = (int) crc.getValue() + (path.getName().equals(ROTTEN) ? 1 : 0);
    return new CompositeCrcFileChecksum(value, DataChecksum.Type.CRC32C, 512);
  }
}
