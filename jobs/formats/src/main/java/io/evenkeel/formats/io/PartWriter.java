package io.evenkeel.formats.io;

import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.files.RetryPolicy;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.StandardOpenOption;

/** Writes an attempt's part of a result, and removes it again unless it is finished. */
public final class PartWriter implements Closeable {
  private final RetryPolicy retryPolicy;
  private final Directory directory;
  private final String name;
  private final WritableByteChannel channel;
  private long bytesWritten;
  private boolean finished;

  /**
   * Fails if the directory is gone, so that a stale attempt cannot bring it back. It waits for a
   * file system that is unavailable, so one outage costs a task at most the try that was writing.
   */
  public PartWriter(FileSystems fileSystems, URI path) throws IOException {
    this.retryPolicy = fileSystems.retryPolicy();
    this.directory = Directory.parentOf(fileSystems, path);
    this.name = FileSystems.name(path);
    this.channel =
        FileSystems.isLocal(path)
            ? NamedFiles.open(
                FileSystems.localPath(path),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.WRITE)
            // The name is this attempt's alone, so only its own earlier try can be replaced.
            : Channels.newChannel(retryPolicy.call(() -> directory.create(name)));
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
    try (Closeable part = () -> retryPolicy.run(() -> directory.delete(name))) {
      channel.close();
    }
  }
}
