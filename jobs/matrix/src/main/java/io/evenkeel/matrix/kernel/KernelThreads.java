package io.evenkeel.matrix.kernel;

import io.evenkeel.common.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** A worker's compute threads, of which the caller is one. */
public final class KernelThreads implements AutoCloseable {
  /** Work on some of a block's rows. */
  public interface RowWork {
    void run(int from, int to);
  }

  /** One thread's work. */
  public interface ThreadWork {
    void run(int index) throws IOException;
  }

  /** One of many pieces of work. Thread 0 is the caller's. */
  public interface ItemWork {
    void run(int thread, int item) throws IOException;
  }

  /** Fewer operations than this take less time than waking a thread. */
  private static final double MIN_OPERATIONS_EACH = 1 << 18;

  private final int size;
  private final ExecutorService executor;

  KernelThreads(int size) {
    this.size = size;
    this.executor = Threads.pool("evenkeel-compute", Math.max(1, size - 1));
  }

  /**
   * Adds a·b to c. Each thread gets a cell of c, as square as can be, since it packs both sides.
   */
  public void multiplyAdd(Kernel kernel, Block a, Block b, Block c) {
    int threads = threadsFor((double) c.rows() * c.columns() * a.columns());
    int bestDown = 1;
    double minEdge = Double.MAX_VALUE;
    for (int down = 1; down <= threads; down++) {
      double edge = (double) c.rows() / down + (double) c.columns() * down / threads;
      if (threads % down == 0 && edge < minEdge) {
        minEdge = edge;
        bestDown = down;
      }
    }
    int down = Math.min(bestDown, c.rows());
    int across = Math.min(threads / down, c.columns());
    runAll(
        down * across,
        cell -> {
          int top = cut(c.rows(), cell / across, down);
          int bottom = cut(c.rows(), cell / across + 1, down);
          int left = cut(c.columns(), cell % across, across);
          int right = cut(c.columns(), cell % across + 1, across);
          kernel.multiplyAdd(
              a.rows(top, bottom),
              b.columns(left, right),
              c.rows(top, bottom).columns(left, right));
        });
  }

  /** Adds bᵀ·b to c, on and below the diagonal. Each thread gets a band of equal area. */
  public void addSquare(Kernel kernel, Block b, Block c) {
    int bands = threadsFor((double) c.rows() * c.rows() * b.rows());
    runAll(
        bands,
        band -> {
          int top = (int) (c.rows() * Math.sqrt((double) band / bands));
          int bottom = (int) (c.rows() * Math.sqrt((band + 1.0) / bands));
          if (top == bottom) {
            return;
          }
          Block own = b.columns(top, bottom);
          kernel.addSquare(own, c.rows(top, bottom).columns(top, bottom));
          if (top > 0) {
            kernel.multiplyAdd(
                own.transposed(), b.columns(0, top), c.rows(top, bottom).columns(0, top));
          }
        });
  }

  public int size() {
    return size;
  }

  /** Runs the work on {@code count} threads, of which the caller's is the first. */
  public void forEachThread(int count, ThreadWork work) throws IOException {
    try {
      runAll(
          count,
          share -> {
            try {
              work.run(share);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (CompletionException | UncheckedIOException e) {
      Throwable cause = e instanceof CompletionException ? e.getCause() : e;
      if (cause instanceof UncheckedIOException failure) {
        throw failure.getCause();
      }
      throw e;
    }
  }

  /**
   * Runs items of uneven cost in order, each on the next thread that is free. A failure stops all.
   */
  public void forEachItem(int items, ItemWork work) throws IOException {
    AtomicInteger next = new AtomicInteger();
    forEachThread(
        Math.min(size, items),
        thread -> {
          try {
            for (int item = next.getAndIncrement(); item < items; item = next.getAndIncrement()) {
              work.run(thread, item);
            }
          } finally {
            next.set(items);
          }
        });
  }

  public void forRowRanges(Block block, RowWork work) {
    int shares = Math.min(block.rows(), threadsFor((double) block.rows() * block.columns()));
    runAll(
        shares,
        share -> work.run(cut(block.rows(), share, shares), cut(block.rows(), share + 1, shares)));
  }

  @Override
  public void close() {
    executor.shutdown();
  }

  public int threadsFor(double operations) {
    return (int) Math.max(1, Math.min(size, operations / MIN_OPERATIONS_EACH));
  }

  private void runAll(int count, IntConsumer share) {
    List<CompletableFuture<Void>> others = new ArrayList<>();
    try {
      for (int i = 1; i < count; i++) {
        int index = i;
        others.add(CompletableFuture.runAsync(() -> share.accept(index), executor));
      }
      share.accept(0);
    } finally {
      // Even on failure: the memory may be freed once this returns.
      CompletableFuture.allOf(others.toArray(CompletableFuture<?>[]::new)).join();
    }
  }

  public static int cut(int length, int index, int parts) {
    return (int) ((long) length * index / parts);
  }
}
