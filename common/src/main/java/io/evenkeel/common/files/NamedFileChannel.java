package io.evenkeel.common.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/** A file channel whose errors name its file. */
final class NamedFileChannel extends FileChannel {
  private final Path file;
  private final FileChannel channel;

  NamedFileChannel(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    return NamedFiles.call(file, () -> channel.read(into));
  }

  @Override
  public long read(ByteBuffer[] into, int offset, int length) throws IOException {
    return NamedFiles.call(file, () -> channel.read(into, offset, length));
  }

  @Override
  public int read(ByteBuffer into, long position) throws IOException {
    return NamedFiles.call(file, () -> channel.read(into, position));
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    return NamedFiles.call(file, () -> channel.write(bytes));
  }

  @Override
  public long write(ByteBuffer[] bytes, int offset, int length) throws IOException {
    return NamedFiles.call(file, () -> channel.write(bytes, offset, length));
  }

  @Override
  public int write(ByteBuffer bytes, long position) throws IOException {
    return NamedFiles.call(file, () -> channel.write(bytes, position));
  }

  @Override
  public long position() throws IOException {
    return NamedFiles.call(file, channel::position);
  }

  @Override
  public long size() throws IOException {
    return NamedFiles.call(file, channel::size);
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
    return NamedFiles.call(file, () -> channel.map(mode, position, size));
  }

  @Override
  public FileLock lock(long position, long size, boolean shared) throws IOException {
    return NamedFiles.call(file, () -> channel.lock(position, size, shared));
  }

  @Override
  public FileLock tryLock(long position, long size, boolean shared) throws IOException {
    return NamedFiles.call(file, () -> channel.tryLock(position, size, shared));
  }

  @Override
  public long transferFrom(ReadableByteChannel source, long position, long count)
      throws IOException {
    return NamedFiles.call(file, () -> channel.transferFrom(source, position, count));
  }

  /** The kernel copies only between the JDK's own channels, and either file may be at fault. */
  @Override
  public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
    return target instanceof NamedFileChannel named
        ? NamedFiles.call(
            file + " -> " + named.file, () -> channel.transferTo(position, count, named.channel))
        : NamedFiles.call(file, () -> channel.transferTo(position, count, target));
  }

  @Override
  public FileChannel position(long position) throws IOException {
    NamedFiles.run(file, () -> channel.position(position));
    return this;
  }

  @Override
  public FileChannel truncate(long size) throws IOException {
    NamedFiles.run(file, () -> channel.truncate(size));
    return this;
  }

  @Override
  public void force(boolean metadata) throws IOException {
    NamedFiles.run(file, () -> channel.force(metadata));
  }

  @Override
  protected void implCloseChannel() throws IOException {
    NamedFiles.run(file, channel::close);
  }
}
