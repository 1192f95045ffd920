package io.evenkeel.matrix.multiply;

import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.work.Product;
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
final class PanelFeed implements AutoCloseable {
  private static final long PATIENCE_MILLIS = 200;

  private final Product product;
  private final OperandReader reader;
  private final List<ByteBuffer> buffers;
  private final Executor thread;
  private CompletableFuture<Block> pending = new CompletableFuture<>();
  private int turn;
  private boolean started;
  private volatile boolean closed;

  PanelFeed(Product product, OperandReader reader, List<ByteBuffer> buffers, Executor thread) {
    this.product = product;
    this.reader = reader;
    this.buffers = buffers;
    this.thread = thread;
  }

  /** Starts on a step's panel, in the buffer of the panel before the last one taken. */
  void request(Step step) {
    turn = 1 - turn;
    Block panel =
        Block.packed(
            buffers.get(turn),
            product.type(),
            (int) step.depth().length(),
            (int) step.width().length(),
            product.b().rowMajor());
    pending = CompletableFuture.supplyAsync(() -> read(step, panel), thread);
    started = true;
  }

  /** Waits for the panel that was requested. */
  Block take(Runnable whileWaiting) throws IOException {
    while (true) {
      try {
        return pending.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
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

  private Block read(Step step, Block panel) {
    try {
      reader.read(
          step.depth().from(),
          step.width().from(),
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
