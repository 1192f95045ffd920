package io.evenkeel.formats.parquet.page;

import io.evenkeel.formats.spi.ReadFault;
import java.io.IOException;

/** A fault of a file's contents, as opposed to one of its file system. */
public final class ParquetException extends IOException {
  private final String reason;
  private final long row;
  private final String column;

  /** {@code reason} is in whole sentences, begins in lower case and ends with the remedy. */
  public ParquetException(String reason) {
    this(reason, -1, "");
  }

  private ParquetException(String reason, long row, String column) {
    super(reason);
    this.reason = reason;
    this.row = row;
    this.column = column;
  }

  public static ParquetException damaged(String evidence) {
    return new ParquetException("the file is damaged: " + evidence + ". Copy or write it again.");
  }

  /** For a valid file that uses {@code feature}. */
  static ParquetException unsupported(String feature, String remedy) {
    return new ParquetException("it has %s, which cannot be read. %s".formatted(feature, remedy));
  }

  /** The same fault, in a row that counts from 0 at the start of the file. */
  public ParquetException at(long row, String column) {
    return new ParquetException(reason, row, column);
  }

  public ReadFault in(String file) {
    return row < 0
        ? ReadFault.inFile(file, reason)
        : ReadFault.inRow(file, row + 1, column, reason);
  }
}
