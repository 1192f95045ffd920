package io.evenkeel.matrix.convert;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.commit.PartWriter;
import io.evenkeel.common.files.ByteStream;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.text.Coding;
import io.evenkeel.formats.text.Notation;
import io.evenkeel.formats.text.NpySource;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.matrix.work.FormatWork;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.ZipException;

/** Writes a dense matrix in another order, type or format. */
final class ArrayRunner {
  private static final int RUN_ENTRIES = 1 << 16;

  private final FileSystems fileSystems;

  ArrayRunner(FileSystems fileSystems) {
    this.fileSystems = fileSystems;
  }

  TaskResult run(FormatWork.WriteArray work, RunningAttempt attempt) throws IOException {
    Range units = attempt.seal();
    StoredArray array = work.array();
    long from = units.from() * work.unitEntries();
    long to = units.to() * work.unitEntries();
    boolean inOrder = array.order() == StoredArray.Order.ROWS;
    double[] block =
        new double[(int) Math.min(to - from, inOrder ? RUN_ENTRIES : FormatWork.BLOCK_ENTRIES)];
    array.file().check(fileSystems);
    try (ArrayReader in = new ArrayReader(fileSystems, array);
        Printer out = new Printer(fileSystems, work.directory(), attempt.id(), work.format())) {
      DensePrinter dense = new DensePrinter(out, work.format().notation(), array.columns(), from);
      for (long next = from; next < to; ) {
        int count = (int) Math.min(block.length, to - next);
        if (inOrder) {
          in.readRun(next, count, block);
        } else {
          count = readBlock(in, array.columns(), next, count, block);
        }
        dense.print(block, count);
        next += count;
        attempt.progress((double) (next - from) / (double) (to - from));
      }
      array.file().check(fileSystems);
      return new TaskResult(in.bytesRead(), out.finish());
    }
  }

  TaskResult run(FormatWork.CutSlabs work, RunningAttempt attempt) throws IOException {
    Range slabs = attempt.seal();
    StoredArray array = work.array();
    double[] block = new double[Math.toIntExact(array.rows() * work.slabColumns())];
    OutputFormat format = OutputFormat.binary(work.type());
    array.file().check(fileSystems);
    try (ArrayReader in = new ArrayReader(fileSystems, array);
        Printer out = new Printer(fileSystems, work.directory(), attempt.id(), format)) {
      DensePrinter dense = new DensePrinter(out, Notation.NPY, array.columns(), 0);
      for (long slab = slabs.from(); slab < slabs.to(); slab++) {
        long left = slab * work.slabColumns();
        Range columns = new Range(left, Math.min(array.columns(), left + work.slabColumns()));
        in.readBlock(new Range(0, array.rows()), columns, block);
        dense.print(block, (int) (array.rows() * columns.length()));
        attempt.progress((double) (slab + 1 - slabs.from()) / (double) slabs.length());
      }
      array.file().check(fileSystems);
      return new TaskResult(in.bytesRead(), out.finish());
    }
  }

  TaskResult run(FormatWork.Inflate work, RunningAttempt attempt) throws IOException {
    attempt.seal();
    NpySource source = work.source();
    source.file().check(fileSystems);
    byte[] chunk = new byte[1 << 18];
    try (ByteStream stored = new ByteStream(fileSystems, source.file(), 0);
        InputStream in = Coding.inflated(stored);
        PartWriter part =
            new PartWriter(fileSystems, FileSystems.child(work.directory(), attempt.id()))) {
      for (int count; (count = inflate(in, chunk, source)) > 0; ) {
        part.write(ByteBuffer.wrap(chunk, 0, count));
        attempt.progress((double) stored.position() / (double) source.file().length());
      }
      source.file().check(fileSystems);
      long length = part.finish();
      source.header().checkLength(source.name(), length);
      return new TaskResult(source.file().length(), length);
    }
  }

  private int inflate(InputStream in, byte[] chunk, NpySource source) throws IOException {
    try {
      return in.readNBytes(chunk, 0, chunk.length);
    } catch (EOFException | ZipException e) {
      source.file().check(fileSystems);
      throw new BadInputException(source.name() + ": " + Coding.damage(e), e);
    }
  }

  /** Reads whole rows, or else a part of one, and returns the number of entries. */
  private static int readBlock(ArrayReader in, long columns, long first, int most, double[] block)
      throws IOException {
    long row = first / columns;
    long column = first % columns;
    long height = column == 0 ? Math.max(1, most / columns) : 1;
    long width = Math.min(most, columns - column);
    in.readBlock(new Range(row, row + height), new Range(column, column + width), block);
    return (int) (height * width);
  }
}
