package io.evenkeel.matrix.norm;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.BlockReader;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Norms;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.factor.UnchangedInputs;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.TaskContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * One attempt at the norms of vectors. Very large and very small entries have sums of their own, as
 * in Blue's algorithm, so that no square overflows or vanishes.
 */
public final class NormRunner {
  public static final TaskType<NormWork> TASK_TYPE =
      new TaskType<>(
          "length",
          NormWork.class,
          (work, attempt, worker) -> new NormRunner(TaskContext.of(worker), work, attempt).run());

  private static final double LARGE = 0x1p480;
  private static final double SMALL = 0x1p-480;
  private static final short SCALE_EXPONENT = 600;
  private static final double SCALE = Math.scalb(1.0, SCALE_EXPONENT);
  private static final int BLOCK_ENTRIES = 1 << 19;
  private static final int ROWS_BETWEEN_REPORTS = 1 << 12;

  private final TaskContext context;
  private final NormWork work;
  private final RunningAttempt attempt;
  private final Range vectors;
  private final double[] large;
  private final double[] medium;
  private final double[] small;

  private NormRunner(TaskContext context, NormWork work, RunningAttempt attempt) {
    this.context = context;
    this.work = work;
    this.attempt = attempt;
    this.vectors = attempt.seal();
    int count = Math.toIntExact(vectors.length());
    this.large = new double[count];
    this.medium = new double[count];
    this.small = new double[count];
  }

  private TaskResult run() throws IOException {
    attempt.enter(Phase.READING);
    long bytesRead =
        UnchangedInputs.around(
            context.fileSystems(),
            List.of(work.factor()),
            () ->
                work.factor() instanceof SparseFactor sparse
                    ? add(sparse.matrix())
                    : add((DenseFactor) work.factor()));
    ByteBuffer norms =
        ByteBuffer.allocate(medium.length * Norms.ENTRY_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < medium.length; i++) {
      if (large[i] != 0) {
        norms
            .putShort((short) -SCALE_EXPONENT)
            .putDouble(Math.sqrt(large[i] + medium[i] / SCALE / SCALE));
      } else if (medium[i] != 0) {
        norms.putShort((short) 0).putDouble(Math.sqrt(medium[i] + small[i] / SCALE / SCALE));
      } else {
        norms.putShort(SCALE_EXPONENT).putDouble(small[i] == 0 ? 1 : Math.sqrt(small[i]));
      }
    }
    try (PartWriter part =
        new PartWriter(context.fileSystems(), FileSystems.child(work.directory(), attempt.id()))) {
      part.write(norms.flip());
      return new TaskResult(bytesRead, part.finish());
    }
  }

  private long add(SparseMatrix matrix) throws IOException {
    Range rows = work.ofRows() ? vectors : new Range(0, matrix.rows());
    try (SparseReader reader = new SparseReader(context.fileSystems(), matrix)) {
      reader.seek(rows.from(), rows.to());
      for (int done = 0; reader.nextFilledRow(); done++) {
        while (reader.nextEntry()) {
          long vector = (work.ofRows() ? reader.row() : reader.column()) - vectors.from();
          if (vector >= 0 && vector < medium.length) {
            add((int) vector, reader.value());
          }
        }
        if (done % ROWS_BETWEEN_REPORTS == 0) {
          attempt.progress((double) (reader.row() - rows.from()) / (double) rows.length());
        }
      }
      return reader.bytesRead();
    }
  }

  private long add(DenseFactor factor) throws IOException {
    boolean linesAreVectors = factor.rowMajor() == work.ofRows();
    Range across = new Range(0, work.ofRows() ? factor.columns() : factor.rows());
    Range lines = linesAreVectors ? vectors : across;
    Range along = linesAreVectors ? across : vectors;
    int length = (int) Math.min(along.length(), BLOCK_ENTRIES);
    int count = (int) Math.min(lines.length(), BLOCK_ENTRIES / length);
    ByteBuffer buffer =
        ByteBuffer.allocate(count * length * work.type().bytes()).order(ByteOrder.LITTLE_ENDIAN);
    try (BlockReader reader = new BlockReader(context.fileSystems(), factor)) {
      for (long line = lines.from(); line < lines.to(); line += count) {
        double done = (double) (line - lines.from()) / (double) lines.length();
        for (long start = along.from(); start < along.to(); start += length) {
          Block stored =
              Block.packed(
                  buffer,
                  work.type(),
                  (int) Math.min(count, lines.to() - line),
                  (int) Math.min(length, along.to() - start),
                  true);
          if (factor.rowMajor()) {
            reader.read(line, start, stored, share -> attempt.progress(done));
          } else {
            reader.read(start, line, stored.transposed(), share -> attempt.progress(done));
          }
          add(stored, (int) ((linesAreVectors ? line : start) - vectors.from()), linesAreVectors);
        }
      }
      return reader.bytesRead();
    }
  }

  private void add(Block stored, int firstVector, boolean linesAreVectors) {
    for (int line = 0; line < stored.rows(); line++) {
      for (int i = 0; i < stored.columns(); i++) {
        add(firstVector + (linesAreVectors ? line : i), stored.get(line, i));
      }
    }
  }

  private void add(int vector, double entry) {
    double size = Math.abs(entry);
    if (size > LARGE) {
      large[vector] += (size / SCALE) * (size / SCALE);
    } else if (size < SMALL) {
      small[vector] += (size * SCALE) * (size * SCALE);
    } else {
      medium[vector] += size * size;
    }
  }
}
