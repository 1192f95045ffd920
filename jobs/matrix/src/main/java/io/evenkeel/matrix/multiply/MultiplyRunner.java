package io.evenkeel.matrix.multiply;

import io.evenkeel.common.Threads;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.Kernels;
import io.evenkeel.matrix.work.GramSumWork;
import io.evenkeel.matrix.work.GramWork;
import io.evenkeel.matrix.work.LengthWork;
import io.evenkeel.matrix.work.Product;
import io.evenkeel.matrix.work.SegmentWork;
import io.evenkeel.matrix.work.SiftWork;
import io.evenkeel.matrix.work.SparseWork;
import io.evenkeel.matrix.work.StripeWork;
import io.evenkeel.matrix.work.Tiling;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;

/** Runs a worker's attempts at products, one at a time, and owns its buffers and threads. */
public final class MultiplyRunner implements WorkerContext.Resource {
  private final ExecutorService readAhead = Threads.pool("evenkeel-read-ahead", 1);
  private final Workshop shop;

  public MultiplyRunner(WorkerContext worker) {
    this(worker, Kernels.load(worker.cacheDirectory()));
  }

  public MultiplyRunner(WorkerContext worker, Kernel kernel) {
    Path scratch = worker.scratchDirectory();
    Workspace workspace = new Workspace(worker.shape().bufferBytes(), scratch);
    this.shop =
        new Workshop(
            worker.fileSystems(),
            kernel,
            new Crew(worker.shape().cores()),
            workspace,
            readAhead,
            scratch);
  }

  public TaskResult run(StripeWork work, RunningAttempt attempt) throws IOException {
    Product product = work.product();
    return run(product, Stripe.ofRange(attempt, product.shares()), 0, product.inner());
  }

  public TaskResult run(SegmentWork work, RunningAttempt attempt) throws IOException {
    Range segment = attempt.seal();
    Product product = work.product();
    return run(
        product,
        Stripe.ofAllRows(attempt, product.shares(), product.rows()),
        work.start(segment.from()),
        work.start(segment.to()));
  }

  public TaskResult run(SiftWork work, RunningAttempt attempt) throws IOException {
    return SiftProduct.run(shop, work.product(), attempt);
  }

  public TaskResult run(GramWork work, RunningAttempt attempt) throws IOException {
    return new GramCell(shop, work, attempt).run();
  }

  public TaskResult run(GramSumWork work, RunningAttempt attempt) throws IOException {
    return new GramSum(shop, work, attempt).run();
  }

  public TaskResult run(SparseWork work, RunningAttempt attempt) throws IOException {
    if (!(work.a() instanceof SparseFactor a)) {
      return new DenseBySparse(shop, work, attempt).run();
    }
    try (SparseStripe rows = SparseStripe.open(shop, a.matrix(), work, attempt)) {
      if (rows.count() == 0) {
        // The units lie within one long row, which is for the attempt that has its start.
        attempt.seal();
        return new TaskResult(0, 0);
      }
      return work.b() instanceof SparseFactor
          ? new SparseBySparse(shop, work, rows).run()
          : new SparseByDense(shop, work, rows).run();
    }
  }

  public TaskResult run(LengthWork work, RunningAttempt attempt) throws IOException {
    return new Measurement(shop, work, attempt).run();
  }

  @Override
  public void close() {
    readAhead.shutdown();
    shop.crew().close();
    shop.workspace().close();
  }

  private TaskResult run(Product product, Stripe stripe, long innerFrom, long innerTo)
      throws IOException {
    Tiling tiling = product.tiling();
    int rows = stripe.rows();
    long panel = tiling.panelBytes(product.type());
    List<ByteBuffer> memory =
        shop.reserve(
            panel,
            panel,
            tiling.tileBytes(rows, product.type()),
            tiling.chunkBytes(rows, product.type()),
            rows * product.result().heldRowBytes());
    Workspace.Buffers buffers =
        new Workspace.Buffers(memory.get(2), memory.get(3), memory.subList(0, 2));
    Freivalds check =
        new Freivalds(
            shop.crew(), rows, tiling.chunkDepth(), tiling.tileColumns(), stripe.attemptId());
    StripeProduct tiles =
        new StripeProduct(
            product, stripe, buffers, new PacedKernel(shop.kernel(), shop.crew()), check);

    try (TileSink sink = shop.sink(product.result(), product.columns(), stripe, memory.get(4))) {
      Pins.Reading reading =
          () -> {
            if (innerFrom == innerTo) {
              tiles.computeZeros(sink);
              return 0;
            }
            try (OperandReader a = shop.readerOfA(product.a(), product.scaling());
                OperandReader b = shop.readerOfB(product.b(), product.scaling());
                PanelFeed panels = new PanelFeed(product, b, buffers.panels(), readAhead)) {
              tiles.compute(new Range(innerFrom, innerTo), a, panels, sink);
              return a.bytesRead() + b.bytesRead();
            }
          };
      return sink.finish(
          Pins.around(shop.fileSystems(), List.of(product.a(), product.b()), reading));
    }
  }
}
