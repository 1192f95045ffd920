package io.evenkeel.matrix.kernel;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.evenkeel.common.files.NamedFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;

/**
 * The routines in {@code src/main/c}, which the build compiles where it finds GCC. They check
 * nothing, so this class does.
 */
final class NativeSearchKernel implements Int8Kernel, RowSums {
  /** Fastest first. */
  enum Instructions {
    AVX512_VNNI,
    AVX2
  }

  private final Instructions instructions;

  private NativeSearchKernel(Instructions instructions) {
    this.instructions = instructions;
  }

  /** Unpacks the library, and returns the kernels that this processor can run, fastest first. */
  static List<NativeSearchKernel> load(Path directory) throws IOException {
    byte[] library = bundled("libevenkeel-search-" + Loader.getPlatform() + ".so");
    // Other builds may share the directory, and other processes may be unpacking this one.
    Path file = directory.resolve("libevenkeel-search-%08x.so".formatted(Arrays.hashCode(library)));
    Path part = Files.createTempFile(Files.createDirectories(directory), "search", ".part");
    try {
      NamedFiles.write(part, library);
      Files.move(part, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(part);
    }
    System.load(file.toAbsolutePath().toString());
    return Stream.of(Instructions.values())
        .filter(each -> supports(each == Instructions.AVX512_VNNI))
        .map(NativeSearchKernel::new)
        .toList();
  }

  @Override
  public boolean addsIn16Bits() {
    return instructions == Instructions.AVX2;
  }

  @Override
  public int scan(
      ByteBuffer left,
      ByteBuffer right,
      int dimension,
      HitLimits limits,
      HitLimits otherLimits,
      Hits hits) {

    boolean direct = left.isDirect() && right.isDirect() && hits.memory().isDirect();
    if (!direct || dimension <= 0 || dimension % 4 != 0 || dimension > MAX_DIMENSION) {
      throw new IllegalArgumentException("Not vectors that the kernel takes");
    }
    long found =
        scan(
            instructions == Instructions.AVX512_VNNI,
            left,
            Objects.checkIndex(left.capacity() / dimension, HitLimits.MAX_ROWS + 1),
            right,
            Objects.checkIndex(right.capacity() / dimension, HitLimits.MAX_COLUMNS + 1),
            dimension / 4,
            limits.rows(),
            limits.columns(),
            otherLimits.rows(),
            otherLimits.columns(),
            hits.memory());
    hits.resize((int) (found >> Integer.SIZE));
    return (int) found;
  }

  @Override
  public void sum(
      Terms terms,
      int dimension,
      ByteBuffer table,
      int row,
      ByteBuffer others,
      int[] otherRows,
      int count,
      double[] sums) {
    if (!table.isDirect() || !others.isDirect() || dimension <= 0 || count > MAX_BATCH) {
      throw new IllegalArgumentException("Not rows that the kernel takes");
    }
    Objects.checkIndex(row, table.capacity() / Float.BYTES / dimension);
    int rows = others.capacity() / Float.BYTES / dimension;
    for (int i = 0; i < count; i++) {
      Objects.checkIndex(otherRows[i], rows);
    }
    // As in kernels.h.
    int code =
        switch (terms) {
          case PRODUCTS -> 0;
          case SQUARED_DIFFERENCES -> 1;
          case SQUARES -> 2;
        };
    sumRows(code, dimension, table, row, others, otherRows, count, sums);
  }

  @Override
  public String toString() {
    return instructions.name();
  }

  private static byte[] bundled(String name) throws IOException {
    try (InputStream in = NativeSearchKernel.class.getResourceAsStream(name)) {
      if (in == null) {
        throw new UnsatisfiedLinkError(
            "this jar lacks %s, which takes a build on Linux for x86-64 with GCC".formatted(name));
      }
      return in.readAllBytes();
    }
  }

  private static native boolean supports(boolean vnni);

  private static native long scan(
      boolean vnni,
      ByteBuffer left,
      int rows,
      ByteBuffer right,
      int columns,
      int quads,
      int[] rowLimits,
      int[] columnLimits,
      int[] otherRowLimits,
      int[] otherColumnLimits,
      LongBuffer hits);

  private static native void sumRows(
      int terms,
      int dimension,
      ByteBuffer table,
      int row,
      ByteBuffer others,
      int[] otherRows,
      int count,
      double[] sums);
}
