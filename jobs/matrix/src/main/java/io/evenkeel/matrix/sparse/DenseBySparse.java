package io.evenkeel.matrix.sparse;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.factor.NormReader;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.factor.UnchangedInputs;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.KernelThreads;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.result.Stripe;
import io.evenkeel.matrix.result.Stripe.ProgressWeights;
import io.evenkeel.matrix.result.TileSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;

/**
 * A stripe of a dense A times a sparse B. Each entry of B adds a multiple of a column of A to a
 * column of the tile, so both are held by columns, and the tile is transposed when it is complete.
 */
final class DenseBySparse {
  private static final int BATCH = 1 << 16;

  /** Between two reports. */
  private static final int MAX_BATCH_TERMS = 1 << 27;

  private final TaskContext context;
  private final SparseWork work;
  private final DenseFactor a;
  private final SparseMatrix b;
  private final ElementType type;
  private final Stripe stripe;
  private final int[] sources = new int[BATCH];
  private final int[] targets = new int[BATCH];
  private final double[] values = new double[BATCH];
  private double entriesDone;

  DenseBySparse(TaskContext context, SparseWork work, RunningAttempt attempt) {
    this.context = context;
    this.work = work;
    this.a = (DenseFactor) work.a();
    this.b = ((SparseFactor) work.b()).matrix();
    this.type = work.result().type();
    this.stripe = Stripe.ofRange(attempt, new ProgressWeights(0, 0.2));
  }

  TaskResult run() throws IOException {
    long rows = stripe.rows();
    long tileBytes = rows * work.width() * type.bytes();
    List<ByteBuffer> memory =
        context.reserve(rows * work.held() * type.bytes(), tileBytes, tileBytes, work.listBytes());
    try (TileSink sink = work.result().openSink(context, b.columns(), stripe, memory.get(3))) {
      return sink.finish(
          UnchangedInputs.around(context.fileSystems(), List.of(a), () -> compute(memory, sink)));
    }
  }

  private long compute(List<ByteBuffer> memory, TileSink sink) throws IOException {
    NormReader norms = new NormReader(context.fileSystems(), work.scaling().columnsOfB());
    try (FactorReader readerOfA = FactorReader.ofA(context.fileSystems(), a, work.scaling());
        SparseReader readerOfB = new SparseReader(context.fileSystems(), b)) {
      for (long left = 0; left < b.columns(); left += work.width()) {
        int width = (int) Math.min(work.width(), b.columns() - left);
        Block sums = Block.packed(memory.get(1), type, stripe.rows(), width, false);
        sums.clear();
        for (long top = 0; top < b.rows(); top += work.held()) {
          Block chunk =
              Block.packed(
                  memory.get(0),
                  type,
                  stripe.rows(),
                  (int) Math.min(work.held(), b.rows() - top),
                  false);
          readerOfA.read(stripe.firstRow(), top, chunk, share -> stripe.awaitInput());
          stripe.enter(Phase.COMPUTING);
          readerOfB.seek(top, top + chunk.columns());
          addProduct(chunk, readerOfB, top, (int) left, norms.read(left, width), sums);
        }
        Block tile = Block.packed(memory.get(2), type, stripe.rows(), width, true);
        tile.copyFrom(sums);
        sink.accept(left, tile);
      }
      return readerOfA.bytesRead() + readerOfB.bytesRead();
    }
  }

  private void addProduct(
      Block chunk, SparseReader entries, long top, int left, NormReader.Divisors norms, Block sums)
      throws IOException {
    int max = Math.min(BATCH, MAX_BATCH_TERMS / chunk.rows());
    int count = 0;
    while (entries.nextFilledRow()) {
      int row = (int) (entries.row() - top);
      while (entries.nextEntry() && entries.column() - left < sums.columns()) {
        int column = entries.column() - left;
        if (column >= 0) {
          sources[count] = row * chunk.stride();
          targets[count] = column * sums.stride();
          values[count++] = norms.divide(entries.value(), column);
          if (count == max) {
            addBatch(chunk, count, sums);
            count = 0;
          }
        }
      }
    }
    addBatch(chunk, count, sums);
  }

  private void addBatch(Block chunk, int count, Block sums) throws IOException {
    int rows = stripe.rows();
    int threads = Math.min(rows, context.threads().threadsFor((double) rows * count));
    context
        .threads()
        .forEachThread(
            threads,
            thread -> {
              int from = KernelThreads.cut(rows, thread, threads);
              int to = KernelThreads.cut(rows, thread + 1, threads);
              if (type == ElementType.FLOAT64) {
                add(chunk.data().asDoubleBuffer(), from, to, count, sums.data().asDoubleBuffer());
              } else {
                add(chunk.data().asFloatBuffer(), from, to, count, sums.data().asFloatBuffer());
              }
            });
    entriesDone += count;
    stripe.multiplied(entriesDone / (double) Math.max(1, b.entries()));
  }

  private void add(DoubleBuffer chunk, int from, int to, int count, DoubleBuffer sums) {
    for (int i = 0; i < count; i++) {
      int source = sources[i];
      int target = targets[i];
      double value = values[i];
      for (int row = from; row < to; row++) {
        sums.put(target + row, sums.get(target + row) + value * chunk.get(source + row));
      }
    }
  }

  private void add(FloatBuffer chunk, int from, int to, int count, FloatBuffer sums) {
    for (int i = 0; i < count; i++) {
      int source = sources[i];
      int target = targets[i];
      float value = (float) values[i];
      for (int row = from; row < to; row++) {
        sums.put(target + row, sums.get(target + row) + value * chunk.get(source + row));
      }
    }
  }
}
