package io.evenkeel.formats.commit;

import io.evenkeel.common.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;

/** Makes changes to an object store several at a time. */
final class ParallelSteps {
  private static final int THREADS = 16;

  /** One change. */
  interface Step<T> {
    void run(T item) throws IOException;
  }

  private ParallelSteps() {}

  /** Waits for all, even after a failure or an interrupt, so that none overlaps the clean-up. */
  static <T> void forEach(Collection<T> items, Step<T> step) throws IOException {
    ExecutorService threads = Threads.pool("commit", THREADS);
    CompletableFuture<Void> all =
        CompletableFuture.allOf(
            items.stream()
                .map(item -> CompletableFuture.runAsync(() -> run(step, item), threads))
                .toArray(CompletableFuture<?>[]::new));
    threads.shutdown();
    all.exceptionally(failure -> null).join();
    Threads.await(all);
  }

  private static <T> void run(Step<T> step, T item) {
    try {
      step.run(item);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
