package io.evenkeel.formats.market;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.text.FieldScanner;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.NumberScanner;
import java.io.IOException;

/** Reads the entries of a Matrix Market file, and mirrors those of a sparse symmetric one. */
final class MarketParser implements LineParser {
  private final MarketHeader header;
  private final BatchBuilder batch;
  private final FieldScanner fields = new FieldScanner(new NumberScanner('.', true));
  private long entries;

  MarketParser(MarketHeader header, BatchBuilder batch) {
    this.header = header;
    this.batch = batch;
  }

  @Override
  public void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException {
    fields.reset(bytes, from, to);
    if (!fields.next() || fields.take("%")) {
      return;
    }
    if (header.sparse()) {
      int row = index("row", header.rows());
      require("column");
      int column = index("column", header.columns());
      if (!header.pattern()) {
        require("value");
      }
      add(row, column, header.pattern() ? 1 : fields.requireNumber());
    } else {
      batch.value(fields.requireNumber());
    }
    if (fields.next() && !fields.take("%")) {
      throw fields.fault("is one field more than the banner allows. Correct one of the two.");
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

  private int index(String axis, long length) throws LineException {
    long index = fields.takeIndex(length);
    if (index < 1 || !fields.atFieldEnd()) {
      throw fields.fault(
          "is not a %s from 1 to %s. Correct it or the size line."
              .formatted(axis, Quantities.number(length)));
    }
    return (int) index - 1;
  }

  private void require(String what) throws LineException {
    if (!fields.next()) {
      throw fields.missing("the entry has no " + what + ". Add it.");
    }
  }
}
