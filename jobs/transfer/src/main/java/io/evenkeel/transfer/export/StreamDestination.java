package io.evenkeel.transfer.export;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.Threads;
import io.evenkeel.common.job.Range;
import io.evenkeel.transfer.export.fetch.BatchQueue;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.fetch.FileSink;
import io.evenkeel.transfer.export.fetch.FileTransfer;
import io.evenkeel.transfer.export.fetch.ReceivedRange;
import io.evenkeel.transfer.protocol.SendResponseReader.RangeSink;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Standard output: verified bytes wait in memory until all that comes before them has gone. */
final class StreamDestination implements ExportDestination {
  private static final long BUFFER_BYTES = 64 << 20;

  private final SourceTree sources;
  private final BatchQueue queue;
  private final ExportCounters counters;
  private final PrintStream out;
  private final Runnable onRoom;
  private final Consumer<String> onFailure;

  /** By offset in the output. */
  private final Map<Long, ReadyRange> ready = new ConcurrentHashMap<>();

  private final Semaphore arrivals = new Semaphore(0);
  private volatile long written;
  private volatile boolean closed;

  private record ReadyRange(FileTransfer transfer, ByteBuffer bytes, boolean endsFile) {}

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
    List<SourceEntry> files = sources.filesToMerge();
    if (counters.hasFaults()) {
      return;
    }
    Threads.daemon("output", this::write).start();
    long offset = 0;
    for (SourceEntry file : files) {
      queue.add(new FileTransfer(file, List.of(), new BufferSink(offset), counters));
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
      ReadyRange next = ready.remove(position);
      if (next == null) {
        arrivals.acquireUninterruptibly();
        continue;
      }
      ByteBuffer bytes = next.bytes();
      out.write(bytes.array(), bytes.arrayOffset(), bytes.capacity());
      if (out.checkError()) {
        onFailure.accept("Standard output takes no more: it is closed or full.");
        return;
      }
      position += bytes.capacity();
      written = position;
      onRoom.run();
      if (next.endsFile()) {
        next.transfer().succeed();
      }
    }
  }

  /** Buffers one source, which begins at {@code base} in the output. */
  private final class BufferSink implements FileSink {
    private final long base;
    private final Map<Long, ByteBuffer> buffers = new ConcurrentHashMap<>();

    BufferSink(long base) {
      this.base = base;
    }

    @Override
    public RangeSink open(Range range) {
      ByteBuffer buffer = ByteBuffer.allocate(Math.toIntExact(range.length()));
      buffers.put(range.from(), buffer);
      return buffer::put;
    }

    @Override
    public void commit(FileTransfer transfer, ReceivedRange range, boolean last) {
      if (range.length() == 0) {
        transfer.succeed();
        return;
      }
      // Not the last to arrive, which may lie anywhere in the file.
      boolean endsFile = range.end() == transfer.entry().length();
      ByteBuffer bytes = requireNonNull(buffers.remove(range.offset()));
      ready.put(base + range.offset(), new ReadyRange(transfer, bytes, endsFile));
      arrivals.release();
    }

    @Override
    public void abort(boolean resumable) {
      onFailure.accept("The output is incomplete, because a file failed.");
    }
  }
}
