package io.evenkeel.matrix.convert;

import io.evenkeel.formats.text.Notation;
import java.io.IOException;

/** Writes consecutive entries of a dense matrix, with what the format puts between them. */
final class DensePrinter {
  private final Printer printer;
  private final boolean binary;
  private final char delimiter;
  private final long lineEntries;
  private long column;

  /** {@code first} is the index, in row order, of the first entry. */
  DensePrinter(Printer printer, Notation notation, long columns, long first) {
    this.printer = printer;
    this.binary = notation == Notation.NPY;
    this.delimiter = notation.delimiter();
    this.lineEntries = notation.isTable() ? columns : 1;
    this.column = first % lineEntries;
  }

  void print(double[] values, int count) throws IOException {
    if (binary) {
      for (int i = 0; i < count; i++) {
        printer.entry(values[i]);
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      printer.number(values[i]);
      column = column + 1 == lineEntries ? 0 : column + 1;
      printer.character(column == 0 ? '\n' : delimiter);
    }
  }
}
