package io.evenkeel.matrix.dense;

import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.kernel.Block;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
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
  private final PanelCache cache;
  private final Executor thread;
  private CompletableFuture<Block> pending = new CompletableFuture<>();
  private long requested;
  private volatile double entriesFetched;
  private volatile boolean closed;

  public PanelPrefetcher(
      TiledProduct product, FactorReader reader, PanelCache cache, Executor thread) {
    this.product = product;
    this.reader = reader;
    this.cache = cache;
    this.thread = thread;
  }

  /** Starts to fetch the next panel, perhaps into the buffer of the one before the last taken. */
  public void request(PanelPosition position) {
    long number = requested++;
    Block panel =
        Block.packed(
            cache.buffer(number),
            product.type(),
            (int) position.depth().length(),
            (int) position.width().length(),
            product.b().rowMajor());
    pending = CompletableFuture.supplyAsync(() -> fetch(number, position, panel), thread);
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

  /** How many entries have arrived, over all panels. */
  double entriesFetched() {
    return entriesFetched;
  }

  /** Returns only when nothing is writing to the buffers any more. */
  @Override
  public void close() {
    closed = true;
    if (requested > 0) {
      pending.handle((panel, failure) -> true).join();
    }
  }

  private Block fetch(long number, PanelPosition position, Block panel) {
    int entries = panel.rows() * panel.columns();
    int bytes = entries * panel.type().bytes();
    double before = entriesFetched;
    try {
      if (!cache.restore(number, bytes)) {
        reader.read(
            position.depth().from(),
            position.width().from(),
            panel,
            done -> {
              if (closed) {
                throw new CancellationException();
              }
              entriesFetched = before + done * entries;
            });
        cache.save(number, bytes);
      }
      entriesFetched = before + entries;
      return panel;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
