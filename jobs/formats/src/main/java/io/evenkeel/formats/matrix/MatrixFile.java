package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.StoredBytes;
import java.net.URI;

/** A dense matrix or vector that a product can read: a user's file, or a working one. */
public record MatrixFile(
    @JsonProperty("file") StoredBytes file, @JsonProperty("header") NpyHeader header) {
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
