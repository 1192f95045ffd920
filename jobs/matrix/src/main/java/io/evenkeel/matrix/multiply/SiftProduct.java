package io.evenkeel.matrix.multiply;

import static io.evenkeel.matrix.work.SiftWork.TILE_COLUMNS;
import static io.evenkeel.matrix.work.SiftWork.TILE_ROWS;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.work.Product;
import io.evenkeel.matrix.work.SelectedResult;
import io.evenkeel.matrix.work.SiftWork;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** One attempt at {@link SiftWork}: its rows of A stay in memory, and B streams past them. */
final class SiftProduct {
  /** The check's tolerance grows with the columns that it covers, and its cost falls. */
  private static final int CHECKED_COLUMNS = 8192;

  private final Workshop shop;
  private final Product product;
  private final ElementType type;
  private final Stripe stripe;
  private final Kernel kernel;
  private final ByteBuffer threadMemory;
  private final SelectingSink sink;
  private final Freivalds check;
  private final double[] weightedSums;

  private SiftProduct(
      Workshop shop, Product product, Stripe stripe, ByteBuffer threadMemory, SelectingSink sink) {
    this.shop = shop;
    this.product = product;
    this.type = product.type();
    this.stripe = stripe;
    this.kernel = shop.kernel();
    this.threadMemory = threadMemory;
    this.sink = sink;
    int rows = stripe.rows();
    this.check =
        new Freivalds(
            shop.crew(), rows, (int) product.inner(), CHECKED_COLUMNS, stripe.attemptId());
    this.weightedSums = new double[rows];
  }

  static TaskResult run(Workshop shop, Product product, RunningAttempt attempt) throws IOException {
    Stripe stripe = Stripe.ofRange(attempt, product.shares());
    int rows = stripe.rows();
    long panel = product.tiling().panelBytes(product.type());
    List<ByteBuffer> memory =
        shop.reserve(
            panel,
            panel,
            (long) shop.crew().size() * SiftWork.threadBytes(product.type()),
            product.tiling().chunkBytes(rows, product.type()),
            rows * product.result().heldRowBytes());
    try (SelectingSink sink =
        new SelectingSink(shop, (SelectedResult) product.result(), stripe, memory.get(4))) {
      SiftProduct sift = new SiftProduct(shop, product, stripe, memory.get(2), sink);
      return sink.finish(
          Pins.around(
              shop.fileSystems(),
              List.of(product.a(), product.b()),
              () -> sift.compute(memory.get(3), memory.subList(0, 2))));
    }
  }

  private long compute(ByteBuffer chunkMemory, List<ByteBuffer> panelMemory) throws IOException {
    Range inner = new Range(0, product.inner());
    try (OperandReader a = shop.readerOfA(product.a(), product.scaling());
        OperandReader b = shop.readerOfB(product.b(), product.scaling());
        PanelFeed panels = new PanelFeed(product, b, panelMemory, shop.readAhead())) {
      stripe.enter(Phase.READING);
      Step step = Step.first(product, inner);
      panels.request(step);
      Block chunk =
          Block.packed(
              chunkMemory, type, stripe.rows(), (int) inner.length(), product.a().rowMajor());
      a.read(stripe.firstRow(), 0, chunk, stripe::readOfA);
      while (step != null) {
        Block panel = panels.take(stripe::awaitInput);
        stripe.enter(Phase.COMPUTING);
        long firstColumn = step.width().from();
        step = step.next(product, inner);
        if (step != null) {
          panels.request(step);
        }
        for (int left = 0; left < panel.columns(); left += CHECKED_COLUMNS) {
          Block columns = panel.columns(left, Math.min(panel.columns(), left + CHECKED_COLUMNS));
          siftChecked(chunk, columns, (int) (firstColumn + left));
        }
      }
      return a.bytesRead() + b.bytesRead();
    }
  }

  private void siftChecked(Block chunk, Block b, int firstColumn) throws IOException {
    check.startTile();
    check.addPanel(b);
    Arrays.fill(weightedSums, 0);
    for (int done = 0, rows = stripe.rows(); done < rows; rows = stripe.rows()) {
      int top = done;
      int height = (int) Math.min(rows - top, (long) shop.crew().size() * TILE_ROWS);
      int threads =
          Math.min(
              height,
              Math.max(
                  (height + TILE_ROWS - 1) / TILE_ROWS,
                  shop.crew().threadsFor((double) height * b.rows() * b.columns())));
      shop.crew()
          .share(
              threads,
              thread -> {
                int from = top + Crew.cut(height, thread, threads);
                int to = top + Crew.cut(height, thread + 1, threads);
                siftBand(thread, from, chunk.rows(from, to), firstColumn, b);
              });
      done += height;
      stripe.multiplied(
          (firstColumn + (double) b.columns() * done / rows) / (double) product.columns());
    }
    int rows = stripe.rows();
    check.addChunk(chunk.rows(0, rows));
    Freivalds.require(
        check.wrongRow(weightedSums, rows, b.columns(), type, (long) b.rows() + TILE_COLUMNS),
        stripe.firstRow(),
        kernel);
  }

  private void siftBand(int thread, int firstRow, Block a, int firstColumn, Block b)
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
    int start = thread * SiftWork.threadBytes(type) + firstEntry * type.bytes();
    ByteBuffer memory = threadMemory.slice(start, rows * columns * type.bytes());
    return Block.packed(memory.order(ByteOrder.LITTLE_ENDIAN), type, rows, columns, true);
  }
}
