package io.evenkeel.container.export;

import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.export.Segment;
import io.evenkeel.common.export.SendReport;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.StandardOpenOption;

/** Writes a segment in its place, in a file that the client has made on a shared file system. */
final class SharedWriter implements AutoCloseable {
  private final FileChannel channel;
  private long position;

  SharedWriter(Segment.Placement placement) throws FaultException {
    position = placement.offset();
    try {
      // The file's name is random, so to find it is to see the client's directory.
      channel =
          FileIo.open(
              FileSystems.localPath(placement.file()),
              StandardOpenOption.WRITE,
              LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      throw new FaultException(SendReport.Kind.NOT_SHARED, Reasons.of(e), e);
    }
  }

  void write(ByteBuffer bytes) throws FaultException {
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
  public void close() throws FaultException {
    try (channel) {
      channel.force(false);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private static FaultException unwritable(IOException cause) {
    return new FaultException(SendReport.Kind.UNWRITABLE, Reasons.withFile(cause), cause);
  }
}
