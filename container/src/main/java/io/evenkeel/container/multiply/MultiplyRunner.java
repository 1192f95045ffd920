package io.evenkeel.container.multiply;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.work.Product;
import io.evenkeel.common.work.Range;
import io.evenkeel.common.work.SegmentWork;
import io.evenkeel.common.work.StripeWork;
import io.evenkeel.common.work.TaskResult;
import io.evenkeel.common.work.WorkerShape;
import io.evenkeel.container.kernel.Kernel;
import io.evenkeel.container.task.RunningAttempt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Runs a worker's attempts at products, one at a time, and owns its buffers and threads. */
public final class MultiplyRunner implements AutoCloseable {
  private final FileSystems fileSystems;
  private final Supplier<Kernel> kernels;
  private final Path scratch;
  private final Workspace workspace;
  private final Crew crew;
  private final ExecutorService readAhead =
      Executors.newSingleThreadExecutor(Crew.daemons("evenkeel-read-ahead"));

  public MultiplyRunner(
      FileSystems fileSystems, WorkerShape shape, Supplier<Kernel> kernels, Path scratch) {
    this.fileSystems = fileSystems;
    this.kernels = kernels;
    this.scratch = scratch;
    this.workspace = new Workspace(shape.bufferBytes(), scratch);
    this.crew = new Crew(shape.cores());
  }

  public TaskResult run(StripeWork work, RunningAttempt attempt) throws IOException {
    Product product = work.product();
    return run(product, Stripe.ofRange(attempt, product), 0, product.inner());
  }

  public TaskResult run(SegmentWork work, RunningAttempt attempt) throws IOException {
    Range segment = attempt.seal();
    return run(
        work.product(),
        Stripe.ofAllRows(attempt, work.product()),
        work.start(segment.from()),
        work.start(segment.to()));
  }

  @Override
  public void close() {
    readAhead.shutdown();
    crew.close();
    workspace.close();
  }

  private TaskResult run(Product product, Stripe stripe, long innerFrom, long innerTo)
      throws IOException {
    checkInputs(product);
    try (TileSink sink = new DenseSink(fileSystems, product, stripe, scratch)) {
      long bytesRead;
      try {
        bytesRead = compute(product, stripe, innerFrom, innerTo, sink);
      } catch (IOException e) {
        // A changed input is the likeliest cause, and then no retry would help.
        checkInputs(product);
        throw e;
      }
      // One HDFS stream can pass from one version of a file to the next.
      checkInputs(product);
      return new TaskResult(bytesRead, sink.finish());
    }
  }

  private long compute(Product product, Stripe stripe, long innerFrom, long innerTo, TileSink sink)
      throws IOException {
    Kernel kernel = kernels.get();
    int rows = stripe.rows();
    Workspace.Buffers buffers = workspace.reserve(kernel, product.tiling(), rows, product.type());
    Freivalds check =
        new Freivalds(
            crew, product.tiling(), rows, new SplittableRandom(stripe.attemptId().hashCode()));
    StripeProduct tiles =
        new StripeProduct(product, stripe, buffers, new PacedKernel(kernel, crew), check);
    if (innerFrom == innerTo) {
      tiles.computeZeros(sink);
      return 0;
    }
    try (BlockReader a = new BlockReader(fileSystems, product.a());
        BlockReader b = new BlockReader(fileSystems, product.b());
        PanelFeed panels = new PanelFeed(product, b, buffers.panels(), readAhead)) {
      tiles.compute(new Range(innerFrom, innerTo), a, panels, sink);
      return a.bytesRead() + b.bytesRead();
    }
  }

  private void checkInputs(Product product) throws IOException {
    product.a().matrix().file().check(fileSystems);
    product.b().matrix().file().check(fileSystems);
  }
}
