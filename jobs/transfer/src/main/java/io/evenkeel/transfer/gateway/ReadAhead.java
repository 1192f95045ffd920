package io.evenkeel.transfer.gateway;

import static io.evenkeel.common.lease.RangeBatch.BlockRange.takeFirst;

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
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/**
 * Sends a file in order while its next chunks come from several workers. All downloads share one
 * memory budget. When that is used up, a download continues with one small chunk at a time, so that
 * a stalled client blocks no other.
 */
final class ReadAhead implements ResponseBody.BlockSender {
  private static final int CHUNK_BYTES = 4 << 20;
  private static final int SMALL_CHUNK_BYTES = 256 << 10;
  private static final int MAX_CHUNKS = 12;

  private record Prefetch(Future<ByteBuffer> bytes, int permits) {}

  private final RelayFetcher fetcher;
  private final Semaphore budget;

  ReadAhead(RelayFetcher fetcher, long budgetBytes) {
    this.fetcher = fetcher;
    this.budget = new Semaphore((int) (budgetBytes / CHUNK_BYTES));
  }

  @Override
  public void send(SourceFile file, List<RangeBatch.BlockRange> blocks, ByteSink sink)
      throws IOException {
    Deque<RangeBatch.BlockRange> left = new ArrayDeque<>(blocks);
    Deque<Prefetch> window = new ArrayDeque<>();
    int depth = 2;
    try {
      while (!left.isEmpty() || !window.isEmpty()) {
        while (!left.isEmpty() && window.size() < depth && budget.tryAcquire()) {
          window.add(new Prefetch(fetcher.fetch(file, takeFirst(left, CHUNK_BYTES)), 1));
        }
        if (window.isEmpty()) {
          window.add(new Prefetch(fetcher.fetch(file, takeFirst(left, SMALL_CHUNK_BYTES)), 0));
        }
        // Only a client that is kept waiting gains from more chunks.
        Future<ByteBuffer> next = window.element().bytes();
        depth = next.isDone() ? depth : Math.min(MAX_CHUNKS, depth + 1);
        sink.write(await(next));
        budget.release(window.remove().permits());
      }
    } finally {
      for (Prefetch prefetch : window) {
        prefetch.bytes().cancel(false);
        budget.release(prefetch.permits());
      }
    }
  }

  private static ByteBuffer await(Future<ByteBuffer> bytes) throws IOException {
    try {
      return bytes.get();
    } catch (ExecutionException e) {
      throw DownloadException.of(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading ahead");
    }
  }
}
