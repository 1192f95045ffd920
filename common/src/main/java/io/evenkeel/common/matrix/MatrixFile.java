package io.evenkeel.common.matrix;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.text.Figures;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;

/** One version of a file that holds a whole matrix or vector. */
public record MatrixFile(PinnedFile file, NpyHeader header) {
  /**
   * Pins a file and reads its header.
   *
   * @throws BadInputException if it cannot be read or is not a whole matrix or vector
   */
  public static MatrixFile open(FileSystems fileSystems, URI path) throws IOException {
    PinnedFile file = PinnedFile.pin(fileSystems, path);
    byte[] start = new byte[(int) Math.min(file.length(), NpyHeader.MOST_BYTES)];
    try (RangeReader reader = RangeReader.open(fileSystems, path)) {
      reader.read(0, ByteBuffer.wrap(start));
    }
    MatrixFile matrix = new MatrixFile(file, NpyHeader.parse(FileSystems.display(path), start));
    long promised = matrix.shape().entries() * matrix.type().bytes();
    long held = file.length() - matrix.header().dataOffset();
    if (held < promised) {
      throw new BadInputException(
          "%s is cut off: %s in %s needs %s of data, but it holds %s. Copy or save it again."
              .formatted(
                  FileSystems.display(path),
                  matrix.shape(),
                  matrix.type(),
                  Figures.count(promised, "byte"),
                  Figures.number(held)));
    }
    return matrix;
  }

  public URI path() {
    return file.path();
  }

  public ElementType type() {
    return header.type();
  }

  public Shape shape() {
    return header.shape();
  }

  /** As the left factor of a product, where a vector is a row. */
  public Operand asLeft(boolean transposed) {
    return shape().axes() == 1 ? as(1, shape().length(0), true) : as(transposed);
  }

  /** As the right factor of a product, where a vector is a column. */
  public Operand asRight(boolean transposed) {
    return shape().axes() == 1 ? as(shape().length(0), 1, true) : as(transposed);
  }

  private Operand as(boolean transposed) {
    return as(
        shape().length(transposed ? 1 : 0),
        shape().length(transposed ? 0 : 1),
        header.fortranOrder() == transposed);
  }

  private Operand as(long rows, long columns, boolean rowMajor) {
    // A single row or column is stored alike in both orders, and is quicker to read as one line.
    return new Operand(this, rows, columns, rows == 1 || (rowMajor && columns != 1));
  }
}
