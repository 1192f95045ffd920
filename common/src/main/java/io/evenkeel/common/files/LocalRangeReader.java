package io.evenkeel.common.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Positional reads of a local file. */
record LocalRangeReader(Path path, FileChannel channel) implements RangeReader {

  LocalRangeReader(Path path) throws IOException {
    this(path, NamedFiles.open(path));
  }

  @Override
  public void read(long position, ByteBuffer into) throws IOException {
    long next = position;
    while (into.hasRemaining()) {
      int count = channel.read(into, next);
      if (count < 0) {
        throw new EOFException(path + " ends before byte " + next);
      }
      next += count;
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
