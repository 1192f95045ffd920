package io.evenkeel.formats.delimited;

import io.evenkeel.formats.text.Preview;

/** A fault in a table's first lines, to which {@link Remedies} may still add. */
final class SampleFault extends RuntimeException {
  private final transient Preview.Line line;
  private final int column;

  /** {@code column} counts from 1, and is 0 for the whole line. */
  SampleFault(Preview.Line line, int column, String reason) {
    super(reason);
    this.line = line;
    this.column = column;
  }

  Preview.Line line() {
    return line;
  }

  int column() {
    return column;
  }
}
