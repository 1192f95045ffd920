package io.evenkeel.matrix.testing;

import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseWriter;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.SparseFactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Stores arrays as factors. */
public final class Factors {
  private final Path directory;
  private final Random random = new Random(7);
  private int files;

  public Factors(Path directory) {
    this.directory = directory;
  }

  public DenseFactor dense(double[][] m, int columns, ElementType type, boolean rowMajor)
      throws IOException {
    double[][] stored = rowMajor ? m : Npy.matrix(columns, m.length, (i, j) -> m[j][i]);
    String shape = "(" + m.length + ", " + columns + ")";
    Path file = Npy.write(newFile(), "<f" + type.bytes(), !rowMajor, shape, Npy.flat(stored));
    return Driver.factor(file);
  }

  /** In a few parts. */
  public SparseFactor sparse(double[][] m, int columns, ElementType type) throws IOException {
    List<SparsePart> parts = new ArrayList<>();
    for (int first = 0; first < m.length; ) {
      int end = random.nextInt(first, m.length) + 1;
      Path file = newFile();
      try (PartWriter part = new PartWriter(Driver.FILES, file.toUri())) {
        SparseWriter writer = new SparseWriter(part::write, type);
        for (int row = first; row < end; row++) {
          for (int column = 0; column < columns; column++) {
            if (m[row][column] != 0) {
              writer.add(column, m[row][column]);
            }
          }
          writer.endRow();
        }
        parts.add(writer.finish(file.getFileName().toString(), first));
        part.finish();
      }
      first = end;
    }
    return new SparseFactor(new SparseMatrix(m.length, columns, type, directory.toUri(), parts));
  }

  private Path newFile() {
    return directory.resolve("factor-" + files++);
  }
}
