package io.evenkeel.matrix.topk;

import static io.evenkeel.matrix.topk.TopKWork.TILE_COLUMNS;
import static io.evenkeel.matrix.topk.TopKWork.TILE_ROWS;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.dense.FreivaldsCheck;
import io.evenkeel.matrix.dense.PanelPosition;
import io.evenkeel.matrix.dense.PanelPrefetcher;
import io.evenkeel.matrix.dense.TiledProduct;
import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.factor.UnchangedInputs;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.result.SelectedResult;
import io.evenkeel.matrix.result.SelectingSink;
import io.evenkeel.matrix.result.Stripe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** One attempt at {@link TopKWork}: its rows of A stay in memory, and B streams past them. */
public final class TopKRunner {
  public static final TaskType<TopKWork> TASK_TYPE =
      new TaskType<>("sift", TopKWork.class, TopKRunner::run);

  /** The check's tolerance grows with the columns that it covers, and its cost falls. */
  private static final int CHECKED_COLUMNS = 8192;

  private final TaskContext context;
  private final TiledProduct product;
  private final ElementType type;
  private final Stripe stripe;
  private final Kernel kernel;
  private final ByteBuffer threadMemory;
  private final SelectingSink sink;
  private final FreivaldsCheck check;
  private final double[] weightedSums;

  private TopKRunner(
      TaskContext context,
      TiledProduct product,
      Stripe stripe,
      ByteBuffer threadMemory,
      SelectingSink sink) {
    this.context = context;
    this.product = product;
    this.type = product.type();
    this.stripe = stripe;
    this.kernel = context.kernel();
    this.threadMemory = threadMemory;
    this.sink = sink;
    int rows = stripe.rows();
    this.check =
        new FreivaldsCheck(
            context.threads(), rows, (int) product.inner(), CHECKED_COLUMNS, stripe.attemptId());
    this.weightedSums = new double[rows];
  }

  private static TaskResult run(TopKWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    TaskContext context = TaskContext.of(worker);
    TiledProduct product = work.product();
    Stripe stripe = Stripe.ofRange(attempt, product.shares());
    int rows = stripe.rows();
    long panel = product.tiling().panelBytes(product.type());
    List<ByteBuffer> memory =
        context.reserve(
            panel,
            panel,
            (long) context.threads().size() * TopKWork.threadBytes(product.type()),
            product.tiling().chunkBytes(rows, product.type()),
            rows * product.result().heldRowBytes());
    try (SelectingSink sink =
        ((SelectedResult) product.result())
            .openSink(context, product.columns(), stripe, memory.get(4))) {
      TopKRunner runner = new TopKRunner(context, product, stripe, memory.get(2), sink);
      return sink.finish(
          UnchangedInputs.around(
              context.fileSystems(),
              List.of(product.a(), product.b()),
              () -> runner.compute(memory.get(3), memory.subList(0, 2))));
    }
  }

  private long compute(ByteBuffer chunkMemory, List<ByteBuffer> panelMemory) throws IOException {
    Range inner = new Range(0, product.inner());
    try (FactorReader a = FactorReader.ofA(context.fileSystems(), product.a(), product.scaling());
        FactorReader b = FactorReader.ofB(context.fileSystems(), product.b(), product.scaling());
        PanelPrefetcher panels =
            new PanelPrefetcher(product, b, panelMemory, context.readAhead())) {
      stripe.enter(Phase.READING);
      PanelPosition position = PanelPosition.first(product, inner);
      panels.request(position);
      Block chunk =
          Block.packed(
              chunkMemory, type, stripe.rows(), (int) inner.length(), product.a().rowMajor());
      a.read(stripe.firstRow(), 0, chunk, stripe::readOfA);
      while (position != null) {
        Block panel = panels.take(stripe::awaitInput);
        stripe.enter(Phase.COMPUTING);
        long firstColumn = position.width().from();
        position = position.next(product, inner);
        if (position != null) {
          panels.request(position);
        }
        for (int left = 0; left < panel.columns(); left += CHECKED_COLUMNS) {
          Block columns = panel.columns(left, Math.min(panel.columns(), left + CHECKED_COLUMNS));
          searchChecked(chunk, columns, (int) (firstColumn + left));
        }
      }
      return a.bytesRead() + b.bytesRead();
    }
  }

  private void searchChecked(Block chunk, Block b, int firstColumn) throws IOException {
    check.startTile();
    check.addPanel(b);
    Arrays.fill(weightedSums, 0);
    for (int done = 0, rows = stripe.rows(); done < rows; rows = stripe.rows()) {
      int top = done;
      int height = (int) Math.min(rows - top, (long) context.threads().size() * TILE_ROWS);
      int threads =
          Math.min(
              height,
              Math.max(
                  (height + TILE_ROWS - 1) / TILE_ROWS,
                  context.threads().threadsFor((double) height * b.rows() * b.columns())));
      context
          .threads()
          .forEachThread(
              threads,
              thread -> {
                int from = top + KernelThreads.cut(height, thread, threads);
                int to = top + KernelThreads.cut(height, thread + 1, threads);
                searchBand(thread, from, chunk.rows(from, to), firstColumn, b);
              });
      done += height;
      stripe.multiplied(
          (firstColumn + (double) b.columns() * done / rows) / (double) product.columns());
    }
    int rows = stripe.rows();
    check.addChunk(chunk.rows(0, rows));
    FreivaldsCheck.require(
        check.wrongRow(weightedSums, rows, b.columns(), type, (long) b.rows() + TILE_COLUMNS),
        stripe.firstRow(),
        kernel);
  }

  private void searchBand(int thread, int firstRow, Block a, int firstColumn, Block b)
      throws IOException {
    for (int left = 0; left < b.columns(); left += TILE_COLUMNS) {
      int width = Math.min(TILE_COLUMNS, b.columns() - left);
      Block tile = own(thread, 0, a.rows(), width);
      kernel.multiply(a, b.columns(left, left + width), tile);
      sink.search(firstRow, firstColumn + left, tile);

      Block weights = own(thread, TILE_ROWS * TILE_COLUMNS, width, 1);
      for (int column = 0; column < width; column++) {
        weights.set(column, 0, check.weight(left + column));
      }
      Block sums = own(thread, (TILE_ROWS + 1) * TILE_COLUMNS, a.rows(), 1);
      kernel.multiply(tile, weights, sums);
      for (int row = 0; row < a.rows(); row++) {
        weightedSums[firstRow + row] += sums.get(row, 0);
      }
    }
  }

  private Block own(int thread, int firstEntry, int rows, int columns) {
    int start = thread * TopKWork.threadBytes(type) + firstEntry * type.bytes();
    ByteBuffer memory = threadMemory.slice(start, rows * columns * type.bytes());
    return Block.packed(memory.order(ByteOrder.LITTLE_ENDIAN), type, rows, columns, true);
  }
}
