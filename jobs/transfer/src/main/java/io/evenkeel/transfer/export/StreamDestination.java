package io.evenkeel.transfer.export;

import io.evenkeel.common.Threads;
import io.evenkeel.common.job.Range;
import io.evenkeel.transfer.export.fetch.BatchQueue;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.fetch.FileSink;
import io.evenkeel.transfer.export.fetch.FileTransfer;
import io.evenkeel.transfer.export.fetch.ReceivedRange;
import io.evenkeel.transfer.source.Entry;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Standard output: verified bytes wait in memory until all that comes before them has gone. */
final class StreamDestination implements Destination {
  private static final long BUFFER_BYTES = 64 << 20;

  private final SourceTree sources;
  private final BatchQueue queue;
  private final ExportCounters counters;
  private final PrintStream out;
  private final Runnable onRoom;
  private final Consumer<String> onFailure;

  /** By offset in the output. */
  private final Map<Long, Chunk> ready = new ConcurrentHashMap<>();

  private final Semaphore arrivals = new Semaphore(0);
  private volatile long written;
  private volatile boolean closed;

  private record Chunk(FileTransfer transfer, ByteBuffer bytes, boolean endsFile) {}

  /** {@code onFailure} ends the export at once, because nothing can follow a gap. */
  StreamDestination(
      SourceTree sources,
      BatchQueue queue,
      ExportCounters counters,
      PrintStream out,
      Runnable onRoom,
      Consumer<String> onFailure) {

    this.sources = sources;
    this.queue = queue;
    this.counters = counters;
    this.out = out;
    this.onRoom = onRoom;
    this.onFailure = onFailure;
  }

  @Override
  public void plan() throws IOException {
    List<Entry> files = sources.filesToMerge();
    if (counters.hasFaults()) {
      return;
    }
    Threads.daemon("output", this::write).start();
    long offset = 0;
    for (Entry file : files) {
      queue.add(new FileTransfer(file, List.of(), new SourceSink(offset), counters));
      offset += file.length();
    }
  }

  @Override
  public void commit() {}

  @Override
  public boolean hasRoom(long submittedBytes) {
    return submittedBytes - written < BUFFER_BYTES;
  }

  @Override
  public void close() {
    closed = true;
    arrivals.release();
  }

  private void write() {
    long position = 0;
    while (!closed) {
      Chunk chunk = ready.remove(position);
      if (chunk == null) {
        arrivals.acquireUninterruptibly();
        continue;
      }
      ByteBuffer bytes = chunk.bytes();
      out.write(bytes.array(), bytes.arrayOffset(), bytes.capacity());
      if (out.checkError()) {
        onFailure.accept("Standard output takes no more: it is closed or full.");
        return;
      }
      position += bytes.capacity();
      written = position;
      onRoom.run();
      if (chunk.endsFile()) {
        chunk.transfer().succeed();
      }
    }
  }

  private final class SourceSink implements FileSink {
    private final long base;

    SourceSink(long base) {
      this.base = base;
    }

    @Override
    public RangeSink open(Range range) {
      return new RangeBuffer(base, ByteBuffer.allocate(Math.toIntExact(range.length())));
    }

    @Override
    public void abort(boolean resumable) {
      onFailure.accept("The output is incomplete, because a file failed.");
    }

    @Override
    public void completeEmpty(FileTransfer transfer) {
      transfer.succeed();
    }
  }

  private final class RangeBuffer implements FileSink.RangeSink {
    private final long base;
    private final ByteBuffer buffer;

    RangeBuffer(long base, ByteBuffer buffer) {
      this.base = base;
      this.buffer = buffer;
    }

    @Override
    public void write(ByteBuffer bytes) {
      buffer.put(bytes);
    }

    @Override
    public void commit(FileTransfer transfer, ReceivedRange range, boolean last) {
      // Not the last to arrive, which may lie anywhere in the file.
      boolean endsFile = range.end() == transfer.entry().length();
      ready.put(base + range.offset(), new Chunk(transfer, buffer, endsFile));
      arrivals.release();
    }

    @Override
    public void close() {}
  }
}
