package io.evenkeel.transfer.server;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.transfer.protocol.FileRange;
import io.evenkeel.transfer.protocol.SendReport;
import io.evenkeel.transfer.source.ErrorText;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.StandardOpenOption;

/** Writes a range into the client's partial file, on a file system that both mount. */
final class SharedFileWriter implements AutoCloseable {
  private final FileChannel channel;
  private long position;

  SharedFileWriter(FileRange.SharedTarget sharedTarget) throws RangeFaultException {
    position = sharedTarget.offset();
    try {
      // The file's name is random, so finding it proves that the directory is shared.
      channel =
          NamedFiles.open(
              FileSystems.localPath(sharedTarget.file()),
              StandardOpenOption.WRITE,
              LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      throw new RangeFaultException(SendReport.FaultKind.NOT_SHARED, ErrorText.of(e), e);
    }
  }

  void write(ByteBuffer bytes) throws RangeFaultException {
    try {
      while (bytes.hasRemaining()) {
        position += channel.write(bytes, position);
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** The client cannot force what is in this node's cache. */
  @Override
  public void close() throws RangeFaultException {
    try (channel) {
      channel.force(false);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private static RangeFaultException unwritable(IOException cause) {
    return new RangeFaultException(
        SendReport.FaultKind.UNWRITABLE, ErrorText.withFile(cause), cause);
  }
}
