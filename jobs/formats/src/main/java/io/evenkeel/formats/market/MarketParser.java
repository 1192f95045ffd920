package io.evenkeel.formats.market;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.NumberScanner;
import java.io.IOException;

/** Reads the entries of a Matrix Market file, and mirrors those of a sparse symmetric one. */
final class MarketParser implements LineParser {
  private final MarketHeader header;
  private final BatchBuilder batch;
  private final NumberScanner numbers = new NumberScanner('.', true);
  private long entries;
  private int at;
  private int field;

  MarketParser(MarketHeader header, BatchBuilder batch) {
    this.header = header;
    this.batch = batch;
  }

  @Override
  public void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException {
    at = from;
    field = 0;
    if (!nextField(bytes, to) || bytes[at] == '%') {
      return;
    }
    if (header.sparse()) {
      int row = index(bytes, to, "row", header.rows());
      int column = index(bytes, to, "column", header.columns());
      add(row, column, header.pattern() ? 1 : value(bytes, to));
    } else {
      batch.value(value(bytes, to));
    }
    if (nextField(bytes, to) && bytes[at] != '%') {
      throw fault(bytes, to, "is one field more than the banner allows. Correct one of the two.");
    }
    entries++;
  }

  @Override
  public long records() {
    return entries;
  }

  private void add(int row, int column, double value) throws IOException, LineException {
    boolean skew = header.symmetry() == MarketHeader.Symmetry.SKEW;
    if (skew && row == column && value != 0) {
      throw new LineException(
          3, "the diagonal of a skew-symmetric matrix must be 0. Correct the entry or the banner.");
    }
    batch.entry(row, column, value);
    if (row != column && header.symmetry() != MarketHeader.Symmetry.GENERAL) {
      batch.entry(/* row= */ column, /* column= */ row, skew ? -value : value);
    }
  }

  private int index(byte[] bytes, int to, String axis, long length) throws LineException {
    requireField(bytes, to, axis);
    int stop = at;
    long index = 0;
    for (; stop < to && NumberScanner.isDigit(bytes[stop]) && index <= length; stop++) {
      index = index * 10 + (bytes[stop] - '0');
    }
    if (index < 1 || index > length || (stop < to && !isSpace(bytes[stop]))) {
      throw fault(
          bytes,
          to,
          "is not a %s from 1 to %s. Correct it or the size line."
              .formatted(axis, Quantities.number(length)));
    }
    at = stop;
    field++;
    return (int) index - 1;
  }

  private double value(byte[] bytes, int to) throws LineException {
    requireField(bytes, to, "value");
    int stop = numbers.scan(bytes, at, to);
    if (stop == NumberScanner.NO_NUMBER || (stop < to && !isSpace(bytes[stop]))) {
      throw fault(bytes, to, "is not a number. Write numbers as in 1.5 or -2e3.");
    }
    at = stop;
    field++;
    return numbers.value();
  }

  private void requireField(byte[] bytes, int to, String what) throws LineException {
    if (!nextField(bytes, to)) {
      throw new LineException(field + 1, "the entry has no " + what + ". Add it.");
    }
  }

  private boolean nextField(byte[] bytes, int to) {
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at < to;
  }

  private LineException fault(byte[] bytes, int to, String reason) {
    int stop = at;
    while (stop < to && !isSpace(bytes[stop])) {
      stop++;
    }
    return new LineException(field + 1, LineException.quote(bytes, at, stop) + " " + reason);
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\t';
  }
}
