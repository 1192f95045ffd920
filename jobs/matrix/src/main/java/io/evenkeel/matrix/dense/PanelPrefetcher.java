package io.evenkeel.matrix.dense;

import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.kernel.Block;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Reads the next panel of B while the last one is being multiplied. */
public final class PanelPrefetcher implements AutoCloseable {
  private static final long POLL_MILLIS = 200;

  private final TiledProduct product;
  private final FactorReader reader;
  private final List<ByteBuffer> buffers;
  private final Executor thread;
  private CompletableFuture<Block> pending = new CompletableFuture<>();
  private int turn;
  private boolean started;
  private boolean filled;
  private volatile boolean closed;

  public PanelPrefetcher(
      TiledProduct product, FactorReader reader, List<ByteBuffer> buffers, Executor thread) {
    this.product = product;
    this.reader = reader;
    this.buffers = buffers;
    this.thread = thread;
  }

  /** Reads nothing from now on: there is a buffer for each panel, and they are filled already. */
  void skipReads() {
    filled = true;
  }

  /** Starts to read a panel, in the next of the buffers, which are used in turn. */
  public void request(PanelPosition position) {
    Block panel =
        Block.packed(
            buffers.get(turn),
            product.type(),
            (int) position.depth().length(),
            (int) position.width().length(),
            product.b().rowMajor());
    turn = (turn + 1) % buffers.size();
    pending =
        filled
            ? CompletableFuture.completedFuture(panel)
            : CompletableFuture.supplyAsync(() -> read(position, panel), thread);
    started = true;
  }

  /** Waits for the panel that was requested. */
  public Block take(Runnable whileWaiting) throws IOException {
    while (true) {
      try {
        return pending.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        whileWaiting.run();
      } catch (ExecutionException e) {
        if (e.getCause() instanceof UncheckedIOException failure) {
          throw failure.getCause();
        }
        throw new IOException("Could not read " + product.b().file().path(), e.getCause());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for a panel");
      }
    }
  }

  /** Returns only when nothing is writing to the buffers any more. */
  @Override
  public void close() {
    closed = true;
    if (started) {
      pending.handle((panel, failure) -> true).join();
    }
  }

  private Block read(PanelPosition position, Block panel) {
    try {
      reader.read(
          position.depth().from(),
          position.width().from(),
          panel,
          done -> {
            if (closed) {
              throw new CancellationException();
            }
          });
      return panel;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
