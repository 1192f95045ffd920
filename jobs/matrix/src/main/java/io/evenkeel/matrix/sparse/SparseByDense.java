package io.evenkeel.matrix.sparse;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.factor.UnchangedInputs;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.result.Stripe;
import io.evenkeel.matrix.result.TileSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/** A stripe of a sparse A times a dense B: each row of a tile is a weighted sum of rows of B. */
final class SparseByDense {
  private final TaskContext context;
  private final SparseWork work;
  private final SparseStripe rows;
  private final Stripe stripe;
  private final DenseFactor b;
  private final ElementType type;

  SparseByDense(TaskContext context, SparseWork work, SparseStripe rows) {
    this.context = context;
    this.work = work;
    this.rows = rows;
    this.stripe = rows.stripe();
    this.b = (DenseFactor) work.b();
    this.type = work.result().type();
  }

  TaskResult run() throws IOException {
    long lineBytes = (long) work.width() * type.bytes();
    List<ByteBuffer> memory =
        context.reserve(work.held() * lineBytes, work.listBytes(), rows.count() * lineBytes);
    try (TileSink sink = work.result().openSink(context, b.columns(), stripe, memory.get(1))) {
      return sink.finish(
          UnchangedInputs.around(
              context.fileSystems(),
              List.of(b),
              () -> compute(memory.get(0), memory.get(2), sink)));
    }
  }

  private long compute(ByteBuffer panelMemory, ByteBuffer tileMemory, TileSink sink)
      throws IOException {
    double total = (double) b.rows() * (double) b.columns();
    try (FactorReader reader = FactorReader.ofB(context.fileSystems(), b, work.scaling())) {
      for (long left = 0; left < b.columns(); left += work.width()) {
        int width = (int) Math.min(work.width(), b.columns() - left);
        Block tile = Block.packed(tileMemory, type, stripe.rows(), width, true);
        tile.clear();
        for (long top = 0; top < b.rows(); top += work.held()) {
          Block panel =
              Block.packed(
                  panelMemory, type, (int) Math.min(work.held(), b.rows() - top), width, true);
          stripe.enter(Phase.READING);
          reader.read(top, left, panel, share -> stripe.report());
          int firstRow = (int) top;
          double before = (double) left * (double) b.rows() + (double) top * width;
          rows.pass(
              Stream.generate(() -> new SparseRowKernel(panel, firstRow, tile))
                  .limit(rows.threads())
                  .toList(),
              width,
              share -> stripe.multiplied((before + share * panel.rows() * width) / total));
        }
        sink.accept(left, tile.rows(0, stripe.rows()));
      }
      return reader.bytesRead() + rows.bytesRead();
    }
  }
}
