package io.evenkeel.appmaster.serve;

import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.serve.Excerpt;
import io.evenkeel.common.wire.ByteSink;
import io.evenkeel.common.wire.Refusal;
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
 * Sends a file in order while its next pieces come from several workers. All downloads draw on one
 * budget of memory. One that finds it spent goes on with a small piece at a time, so that none
 * waits for what a stalled client holds.
 */
final class ReadAhead implements Excerpt.Source {
  private static final int PIECE_BYTES = 4 << 20;
  private static final int SMALL_PIECE_BYTES = 256 << 10;
  private static final int MOST_PIECES = 12;

  private record Asked(Piece piece, int permits) {}

  private final Consumer<Piece> desk;
  private final Semaphore budget;

  ReadAhead(Consumer<Piece> desk, long budgetBytes) {
    this.desk = desk;
    this.budget = new Semaphore((int) (budgetBytes / PIECE_BYTES));
  }

  @Override
  public void send(SourceFile file, List<RangeBatch.Block> blocks, ByteSink sink)
      throws IOException {
    Deque<RangeBatch.Block> left = new ArrayDeque<>(blocks);
    Deque<Asked> window = new ArrayDeque<>();
    int depth = 2;
    try {
      while (!left.isEmpty() || !window.isEmpty()) {
        while (!left.isEmpty() && window.size() < depth && budget.tryAcquire()) {
          window.add(new Asked(ask(file, left, PIECE_BYTES), 1));
        }
        if (window.isEmpty()) {
          window.add(new Asked(ask(file, left, SMALL_PIECE_BYTES), 0));
        }
        // Only a client that is kept waiting gains from more pieces.
        Piece next = window.element().piece();
        depth = next.bytes().isDone() ? depth : Math.min(MOST_PIECES, depth + 1);
        sink.write(await(next));
        budget.release(window.remove().permits());
      }
    } finally {
      for (Asked asked : window) {
        asked.piece().bytes().cancel(false);
        budget.release(asked.permits());
      }
    }
  }

  private Piece ask(SourceFile file, Deque<RangeBatch.Block> left, int most) {
    RangeBatch.Block block = left.remove();
    Range range = block.range();
    long cut = Math.min(range.to(), range.from() + most);
    if (cut < range.to()) {
      left.addFirst(new RangeBatch.Block(new Range(cut, range.to()), block.hosts()));
    }
    var wanted = new RangeBatch.Block(new Range(range.from(), cut), block.hosts());
    Piece piece = new Piece(file, wanted, new CompletableFuture<>());
    desk.accept(piece);
    return piece;
  }

  private static ByteBuffer await(Piece piece) throws IOException {
    try {
      return piece.bytes().get();
    } catch (ExecutionException e) {
      throw Refusal.of(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading ahead");
    }
  }
}
