package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Destination;
import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.Span;
import io.evenkeel.client.export.source.Concatenation;
import io.evenkeel.client.export.source.SourceTree;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.client.export.transfer.Delivery;
import io.evenkeel.client.export.transfer.Landing;
import io.evenkeel.common.Threads;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.job.Range;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Standard output: verified bytes wait in memory until all that comes before them has gone. */
public final class StreamDestination implements Destination {
  private static final long BUFFER_BYTES = 64 << 20;

  private final List<Entry> roots;
  private final SourceTree sources;
  private final Tally tally;
  private final PrintStream out;
  private final Runnable onRoom;
  private final Consumer<String> giveUp;

  /** By place in the output. */
  private final Map<Long, Chunk> ready = new ConcurrentHashMap<>();

  private final Semaphore arrivals = new Semaphore(0);
  private volatile long written;
  private volatile boolean closed;

  private record Chunk(Delivery delivery, ByteBuffer bytes, boolean endsFile) {}

  /** {@code giveUp} ends the export at once, because nothing can follow a gap. */
  public StreamDestination(
      List<Entry> roots,
      SourceTree sources,
      Tally tally,
      PrintStream out,
      Runnable onRoom,
      Consumer<String> giveUp) {
    this.roots = roots;
    this.sources = sources;
    this.tally = tally;
    this.out = out;
    this.onRoom = onRoom;
    this.giveUp = giveUp;
  }

  @Override
  public void plan(Backlog backlog) throws IOException {
    List<Entry> files = Concatenation.of(roots, sources, tally);
    if (!tally.faults().isEmpty()) {
      return;
    }
    Threads.daemon("output", this::write).start();
    long offset = 0;
    for (Entry file : files) {
      backlog.add(new Delivery(file, List.of(), new Place(offset), tally));
      offset += file.length();
    }
  }

  @Override
  public void commit() {}

  @Override
  public boolean ordered() {
    return true;
  }

  @Override
  public boolean hasRoom(long fedBytes) {
    return fedBytes - written < BUFFER_BYTES;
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
        giveUp.accept("Standard output takes no more: it is closed or full.");
        return;
      }
      position += bytes.capacity();
      written = position;
      onRoom.run();
      if (chunk.endsFile()) {
        chunk.delivery().succeed();
      }
    }
  }

  private final class Place implements Landing {
    private final long base;

    Place(long base) {
      this.base = base;
    }

    @Override
    public Slot slot(Range range) {
      return new MemorySlot(base, ByteBuffer.allocate(Math.toIntExact(range.length())));
    }

    @Override
    public void abandon(boolean sound) {
      giveUp.accept("The output is incomplete, because a file failed.");
    }

    @Override
    public void arrivedEmpty(Delivery delivery) {
      delivery.succeed();
    }
  }

  private final class MemorySlot implements Landing.Slot {
    private final long base;
    private final ByteBuffer buffer;

    MemorySlot(long base, ByteBuffer buffer) {
      this.base = base;
      this.buffer = buffer;
    }

    @Override
    public void write(ByteBuffer bytes) {
      buffer.put(bytes);
    }

    @Override
    public void keep(Delivery delivery, Span span, boolean last) {
      // Not the last to arrive, which may lie anywhere in the file.
      boolean endsFile = span.end() == delivery.entry().length();
      ready.put(base + span.offset(), new Chunk(delivery, buffer, endsFile));
      arrivals.release();
    }

    @Override
    public void close() {}
  }
}
