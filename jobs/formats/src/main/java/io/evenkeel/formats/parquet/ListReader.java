package io.evenkeel.formats.parquet;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.parquet.page.ColumnReader;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import java.io.IOException;

/** Reads a column that has a list of numbers in each row. */
final class ListReader {
  /** The most numbers in a list, since a row is held whole. */
  static final int MAX_LENGTH = 1 << 21;

  /** The length of a list that is null. */
  static final int NULL = -1;

  private final RowSlice slice;
  private final Leaf leaf;
  private final ColumnReader reader;
  private final NumberType type;
  private final NullPolicy nulls;
  private long row;
  private boolean hadNull;

  /** {@code length} is what each list should have, or 0 if they may differ. */
  ListReader(RowSlice slice, Leaf leaf, int length, NullPolicy nulls) throws IOException {
    this.slice = slice;
    this.leaf = leaf;
    this.reader = slice.open(leaf, length);
    this.type = NumberType.of(leaf).orElseThrow();
    this.nulls = nulls;
    this.row = slice.firstRow() - 1;
  }

  NumberBuffer newBuffer() {
    return new NumberBuffer(type.computedAs());
  }

  /** Appends the next row's list, and returns its length or {@link #NULL}. */
  int append(NumberBuffer into) throws IOException {
    row++;
    hadNull = false;
    try {
      reader.startRow();
      int length = appendRuns(into);
      if (slice.endsGroup(row) && !reader.isExhausted()) {
        throw ParquetException.damaged("a column has more rows than the footer says");
      }
      return length;
    } catch (ParquetException e) {
      throw located(e);
    }
  }

  /** Whether the latest list had a null, for which a number stands in. */
  boolean hadNull() {
    return hadNull;
  }

  /** The same fault, in the latest row. */
  ParquetException located(ParquetException fault) {
    return fault.at(row, leaf.column());
  }

  private int appendRuns(NumberBuffer into) throws IOException {
    int length = 0;
    for (int run = reader.nextInRow(); run > 0; run = reader.nextInRow()) {
      if (reader.definition() < leaf.elementDefinition()) {
        boolean empty = reader.definition() == leaf.elementDefinition() - 1;
        if (length + run > 1 || reader.nextInRow() > 0) {
          throw ParquetException.damaged("a list both has elements and has none");
        }
        return empty ? 0 : NULL;
      }
      if (length + run > MAX_LENGTH) {
        throw new ParquetException(
            "the list is past the limit of %s numbers. Save so wide a matrix as .npy."
                .formatted(Quantities.number(MAX_LENGTH)));
      }
      if (reader.runHasValues()) {
        type.append(reader.values(run), run, into);
      } else {
        into.repeat(nulls.standIn("number " + (length + 1) + " of the vector is null"), run);
        hadNull = true;
      }
      length += run;
    }
    return length;
  }
}
