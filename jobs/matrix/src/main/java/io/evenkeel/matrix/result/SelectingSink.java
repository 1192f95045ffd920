package io.evenkeel.matrix.result;

import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseWriter;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.TaskContext;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Keeps a {@link Selection} of a stripe's entries and writes them as a sparse part. Threads may
 * bring different rows at once.
 */
public final class SelectingSink implements TileSink {
  private static final int ROWS_BETWEEN_REPORTS = 256;

  private final TaskContext context;
  private final SelectedResult result;
  private final Selection selection;
  private final double minValue;
  private final Stripe stripe;
  private final SelectedEntries kept;

  SelectingSink(TaskContext context, SelectedResult result, Stripe stripe, ByteBuffer held) {
    this.context = context;
    this.result = result;
    this.selection = result.selection();
    this.minValue = selection.minValueIn(result.type());
    this.stripe = stripe;
    EntryBuffer slots = new EntryBuffer(held, result.slots());
    this.kept =
        selection.topK() > 0
            ? new TopKHeaps(slots, stripe.rows())
            : new SpillingEntries(slots, stripe.rows(), context.scratch());
  }

  @Override
  public void accept(long firstColumn, Block tile) throws IOException {
    int threads =
        Math.min(tile.rows(), context.threads().threadsFor((double) tile.rows() * tile.columns()));
    context
        .threads()
        .forEachThread(
            threads,
            thread -> {
              int top = KernelThreads.cut(tile.rows(), thread, threads);
              search(
                  top,
                  (int) firstColumn,
                  tile.rows(top, KernelThreads.cut(tile.rows(), thread + 1, threads)));
            });
  }

  /** Goes through a row-major block, which lies to the right of all that its rows have had. */
  public void search(int firstRow, int firstColumn, Block block) throws IOException {
    if (!selection.compares()) {
      for (int row = 0; row < block.rows(); row++) {
        for (int column = 0; column < block.columns(); column++) {
          offer(firstRow + row, firstColumn + column, block.get(row, column));
        }
      }
      return;
    }
    ThresholdScanner scanner = ThresholdScanner.in(block);
    for (int row = 0; row < block.rows(); row++) {
      int start = row * block.stride();
      int end = start + block.columns();
      for (int at = start; (at = scanner.next(at, end, threshold(firstRow + row))) < end; at++) {
        offer(firstRow + row, firstColumn + at - start, block.get(row, at - start));
      }
    }
  }

  /** Whether a row's entries must be offered from left to right. */
  public boolean needsOrder() {
    return selection.topK() == 0;
  }

  /** Whether a zero might be kept. */
  public boolean admitsZeros() {
    return selection.compares() && minValue <= 0;
  }

  /** Takes a complete sum. Returns false if the same value further right would be of no use. */
  public boolean offer(int row, int column, double value) throws IOException {
    if (selection.excludeSelf() && stripe.firstRow() + row == column) {
      return true;
    }
    // Adding zero drops the sign of a zero.
    return (selection.compares() ? value >= minValue : value != 0)
        && kept.add(row, column, value + 0.0);
  }

  @Override
  public TaskResult finish(long bytesRead) throws IOException {
    int rows = stripe.seal();
    try (PartWriter part = new PartWriter(context.fileSystems(), result.part(stripe.attemptId()))) {
      SparseWriter writer = new SparseWriter(part::write, result.type());
      for (int row = 0; row < rows; row++) {
        if (row % ROWS_BETWEEN_REPORTS == 0) {
          stripe.written((double) row / rows);
        }
        kept.drain(row, writer);
        writer.endRow();
      }
      SparsePart written = writer.finish(stripe.attemptId(), stripe.firstRow());
      return new TaskResult(bytesRead, part.finish()).with(SparsePart.KEY, written);
    }
  }

  @Override
  public void close() throws IOException {
    kept.close();
  }

  private double threshold(int row) {
    double threshold = kept.threshold(row);
    return threshold > minValue ? threshold : minValue;
  }
}
