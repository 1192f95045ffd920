package io.evenkeel.matrix.gram;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.dense.FreivaldsCheck;
import io.evenkeel.matrix.dense.PanelCache;
import io.evenkeel.matrix.dense.PanelPosition;
import io.evenkeel.matrix.dense.PanelPrefetcher;
import io.evenkeel.matrix.dense.TiledProduct;
import io.evenkeel.matrix.dense.Tiling;
import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.factor.UnchangedInputs;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.result.Stripe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** One attempt at {@link GramWork}. On the diagonal, each panel that it reads is both factors. */
public final class GramRunner {
  public static final TaskType<GramWork> TASK_TYPE =
      new TaskType<>(
          "gram",
          GramWork.class,
          (work, attempt, worker) -> new GramRunner(TaskContext.of(worker), work, attempt).run());

  private static final int MIRRORED_ROWS = 64;
  private static final int SLICE_BYTES = 4 << 20;

  private final TaskContext context;
  private final TiledProduct product;
  private final Stripe stripe;
  private final Range rows;
  private final Range columns;
  private final Range inner;

  private GramRunner(TaskContext context, GramWork work, RunningAttempt attempt) {
    GramGrid.Cell cell = work.grid().cell((int) attempt.seal().from());
    this.context = context;
    this.product = work.product();
    this.rows = work.grid().indices(cell.row());
    this.columns = work.grid().indices(cell.column());
    this.inner = work.grid().depth(cell.segment());
    this.stripe = Stripe.ofAllRows(attempt, product.weights(), rows.length());
  }

  private TaskResult run() throws IOException {
    ElementType type = product.type();
    Tiling tiling = product.tiling();
    long panel = tiling.panelBytes(type);
    List<ByteBuffer> memory =
        context.reserve(panel, panel, panel, tiling.tileBytes(tiling.tileColumns(), type));
    Block tile = Block.packed(memory.get(3), type, stripe.rows(), (int) columns.length(), true);
    long bytesRead =
        UnchangedInputs.around(
            context.fileSystems(),
            List.of(product.b()),
            () -> compute(tile, memory.get(2), memory.subList(0, 2)));

    stripe.seal();
    try (PartWriter part =
        new PartWriter(context.fileSystems(), product.result().part(stripe.attemptId()))) {
      write(tile, part);
      if (!rows.equals(columns)) {
        Block image = tile.transposed();
        for (int top = 0; top < image.rows(); top += tiling.panelDepth()) {
          Block band = image.rows(top, Math.min(image.rows(), top + tiling.panelDepth()));
          Block transposed = Block.packed(memory.get(2), type, band.rows(), band.columns(), true);
          transposed.copyFrom(band);
          write(transposed, part);
        }
      }
      return new TaskResult(bytesRead, part.finish());
    }
  }

  private long compute(Block tile, ByteBuffer chunkMemory, List<ByteBuffer> panelMemory)
      throws IOException {
    Kernel kernel = context.kernel();
    FreivaldsCheck check =
        new FreivaldsCheck(
            context.threads(),
            tile.rows(),
            product.tiling().panelDepth(),
            tile.columns(),
            stripe.attemptId());
    check.startTile();
    tile.clear();
    try (FactorReader a = FactorReader.ofA(context.fileSystems(), product.a(), product.scaling());
        FactorReader b = FactorReader.ofB(context.fileSystems(), product.b(), product.scaling());
        PanelPrefetcher panels =
            new PanelPrefetcher(product, b, PanelCache.none(panelMemory), context.readAhead())) {
      panels.request(position(inner.from()));
      for (long done = inner.from(); done < inner.to(); ) {
        Block panel = panels.take(stripe::awaitInput);
        stripe.enter(Phase.COMPUTING);
        if (done + panel.rows() < inner.to()) {
          panels.request(position(done + panel.rows()));
        }
        Block chunk = panel.transposed();
        if (rows.equals(columns)) {
          context.threads().addSquare(kernel, panel, tile);
        } else {
          chunk =
              Block.packed(
                  chunkMemory, tile.type(), tile.rows(), panel.rows(), product.a().rowMajor());
          a.read(rows.from(), done, chunk, share -> stripe.report());
          context.threads().multiplyAdd(kernel, chunk, panel, tile);
        }
        check.addPanel(panel);
        check.addChunk(chunk);
        done += panel.rows();
        stripe.multiplied((double) (done - inner.from()) / (double) inner.length());
      }
      if (rows.equals(columns)) {
        mirror(tile);
      }
      FreivaldsCheck.require(check.wrongRow(tile, inner.length()), rows.from(), kernel);
      return a.bytesRead() + b.bytesRead();
    }
  }

  private PanelPosition position(long from) {
    Range depth = new Range(from, Math.min(inner.to(), from + product.tiling().panelDepth()));
    return new PanelPosition(columns, depth, depth, columns);
  }

  /** Copies the lower triangle to the upper one. */
  private void mirror(Block tile) {
    for (int top = 0; top < tile.rows(); top += MIRRORED_ROWS) {
      int bottom = Math.min(tile.rows(), top + MIRRORED_ROWS);
      if (top > 0) {
        tile.rows(0, top)
            .columns(top, bottom)
            .copyFrom(tile.rows(top, bottom).columns(0, top).transposed());
      }
      Block image = tile.transposed();
      for (int row = top; row < bottom; row++) {
        for (int column = top; column < row; column++) {
          image.set(row, column, tile.get(row, column));
        }
      }
      stripe.report();
    }
  }

  private void write(Block packed, PartWriter part) throws IOException {
    int bytes = packed.rows() * packed.columns() * packed.type().bytes();
    for (int left = bytes; left > 0; left -= SLICE_BYTES) {
      part.write(packed.data().slice(bytes - left, Math.min(SLICE_BYTES, left)));
      stripe.report();
    }
  }
}
