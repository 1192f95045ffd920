package io.evenkeel.matrix.gram;

import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.result.Stripe;
import io.evenkeel.matrix.result.Stripe.ProgressWeights;
import io.evenkeel.matrix.result.TileSink;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One attempt at {@link GramSumWork}. It adds each block's segments in their order, in float64. */
public final class GramSumRunner {
  public static final TaskType<GramSumWork> TASK_TYPE =
      new TaskType<>(
          "gram-sum",
          GramSumWork.class,
          (work, attempt, worker) ->
              new GramSumRunner(TaskContext.of(worker), work, attempt).run());

  private static final int BATCH_ENTRIES = 1 << 19;

  private final TaskContext context;
  private final GramSumWork work;
  private final GramGrid grid;
  private final ElementType type;
  private final Range rows;
  private final Stripe stripe;
  private long bytesRead;

  private GramSumRunner(TaskContext context, GramSumWork work, RunningAttempt attempt) {
    this.context = context;
    this.work = work;
    this.grid = work.grid();
    this.type = work.result().type();
    this.rows = attempt.seal();
    this.stripe = Stripe.ofRange(attempt, new ProgressWeights(0, 0.4));
  }

  private TaskResult run() throws IOException {
    stripe.enter(Phase.READING);
    ByteBuffer memory = context.reserve(rows.length() * grid.size() * type.bytes()).get(0);
    Block tile = Block.packed(memory, type, stripe.rows(), (int) grid.size(), true);
    for (long top = rows.from(); top < rows.to(); ) {
      int blockRow = (int) (top / grid.side());
      long bottom =
          Math.min(
              Math.min(rows.to(), grid.indices(blockRow).to()),
              top + Math.max(1, BATCH_ENTRIES / grid.side()));
      Block band = tile.rows((int) (top - rows.from()), (int) (bottom - rows.from()));
      for (int blockColumn = 0; blockColumn < grid.blocksAcross(); blockColumn++) {
        Range columns = grid.indices(blockColumn);
        sum(
            blockRow,
            blockColumn,
            top - grid.indices(blockRow).from(),
            band.columns((int) columns.from(), (int) columns.to()));
      }
      stripe.multiplied((double) (bottom - rows.from()) / (double) rows.length());
      top = bottom;
    }
    try (TileSink sink = work.result().openSink(context, grid.size(), stripe)) {
      sink.accept(0, tile);
      return sink.finish(bytesRead);
    }
  }

  /** Fills part of the tile with the rows of one block from this one on. */
  private void sum(int blockRow, int blockColumn, long firstRow, Block into) throws IOException {
    long skippedRows = firstRow + (blockColumn > blockRow ? grid.indices(blockRow).length() : 0);
    double[] sums = new double[into.rows() * into.columns()];
    ByteBuffer batch =
        ByteBuffer.allocate(sums.length * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    for (int segment = 0; segment < grid.segments(); segment++) {
      GramGrid.Cell cell =
          new GramGrid.Cell(
              Math.max(blockRow, blockColumn), Math.min(blockRow, blockColumn), segment);
      URI partial = work.result().part(work.partials().get(grid.number(cell)));
      try (RangeReader reader = RangeReader.open(context.fileSystems(), partial)) {
        reader.read(skippedRows * into.columns() * type.bytes(), batch.clear());
      }
      for (int i = 0; i < sums.length; i++) {
        sums[i] += type.get(batch, i * type.bytes());
      }
      bytesRead += batch.capacity();
      stripe.report();
    }
    for (int row = 0; row < into.rows(); row++) {
      for (int column = 0; column < into.columns(); column++) {
        into.set(row, column, sums[row * into.columns() + column]);
      }
    }
  }
}
