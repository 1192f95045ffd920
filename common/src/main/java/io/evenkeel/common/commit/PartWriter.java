package io.evenkeel.common.commit;

import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.fs.Path;

/** Writes an attempt's part of a result, and removes it again unless it is finished. */
public final class PartWriter implements Closeable {
  private final FileSystems fileSystems;
  private final URI path;
  private final WritableByteChannel channel;
  private long bytesWritten;
  private boolean finished;

  /** Fails if the directory is gone, so that a stale attempt cannot bring it back. */
  public PartWriter(FileSystems fileSystems, URI path) throws IOException {
    this.fileSystems = fileSystems;
    this.path = path;
    this.channel =
        FileSystems.isLocal(path)
            ? FileIo.open(
                FileSystems.localPath(path),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.WRITE)
            : Channels.newChannel(
                FileIo.named(
                    FileSystems.display(path),
                    fileSystems.of(path).createFile(new Path(path)).overwrite(false).build()));
  }

  public void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      bytesWritten += channel.write(bytes);
    }
  }

  /** Keeps the part, and returns its length. */
  public long finish() throws IOException {
    channel.close();
    finished = true;
    return bytesWritten;
  }

  @Override
  public void close() throws IOException {
    if (finished) {
      return;
    }
    try {
      channel.close();
    } finally {
      if (FileSystems.isLocal(path)) {
        Files.deleteIfExists(FileSystems.localPath(path));
      } else {
        fileSystems.of(path).delete(new Path(path), false);
      }
    }
  }
}
