package io.evenkeel.transfer.gateway;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.source.SourceFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Sends a file in order while its next chunks come from several workers. All downloads draw on one
 * budget of memory. One that finds it spent goes on with a small chunk at a time, so that none
 * waits for what a stalled client holds.
 */
final class ReadAhead implements ResponseBody.Source {
  private static final int CHUNK_BYTES = 4 << 20;
  private static final int SMALL_CHUNK_BYTES = 256 << 10;
  private static final int MAX_CHUNKS = 12;

  private record Pending(RelayChunk chunk, int permits) {}

  private final Consumer<RelayChunk> fetcher;
  private final Semaphore budget;

  ReadAhead(Consumer<RelayChunk> fetcher, long budgetBytes) {
    this.fetcher = fetcher;
    this.budget = new Semaphore((int) (budgetBytes / CHUNK_BYTES));
  }

  @Override
  public void send(SourceFile file, List<RangeBatch.Block> blocks, ByteSink sink)
      throws IOException {
    Deque<RangeBatch.Block> left = new ArrayDeque<>(blocks);
    Deque<Pending> window = new ArrayDeque<>();
    int depth = 2;
    try {
      while (!left.isEmpty() || !window.isEmpty()) {
        while (!left.isEmpty() && window.size() < depth && budget.tryAcquire()) {
          window.add(new Pending(request(file, left, CHUNK_BYTES), 1));
        }
        if (window.isEmpty()) {
          window.add(new Pending(request(file, left, SMALL_CHUNK_BYTES), 0));
        }
        // Only a client that is kept waiting gains from more chunks.
        RelayChunk next = window.element().chunk();
        depth = next.bytes().isDone() ? depth : Math.min(MAX_CHUNKS, depth + 1);
        sink.write(await(next));
        budget.release(window.remove().permits());
      }
    } finally {
      for (Pending pending : window) {
        pending.chunk().bytes().cancel(false);
        budget.release(pending.permits());
      }
    }
  }

  private RelayChunk request(SourceFile file, Deque<RangeBatch.Block> left, int maxBytes) {
    RangeBatch.Block block = left.remove();
    Range range = block.range();
    long cut = Math.min(range.to(), range.from() + maxBytes);
    if (cut < range.to()) {
      left.addFirst(new RangeBatch.Block(new Range(cut, range.to()), block.hosts()));
    }
    var wanted = new RangeBatch.Block(new Range(range.from(), cut), block.hosts());
    RelayChunk chunk = new RelayChunk(file, wanted, new CompletableFuture<>());
    fetcher.accept(chunk);
    return chunk;
  }

  private static ByteBuffer await(RelayChunk chunk) throws IOException {
    try {
      return chunk.bytes().get();
    } catch (ExecutionException e) {
      throw DownloadException.of(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading ahead");
    }
  }
}
