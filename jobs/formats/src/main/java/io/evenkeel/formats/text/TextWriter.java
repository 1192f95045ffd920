package io.evenkeel.formats.text;

import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Writes dense values with so many to a line, or a line for each sparse entry. */
public final class TextWriter implements Encoder.Writer {
  private final Encoder.Part part;
  private final PartOutput out;
  private final char delimiter;
  private final long lineValues;
  private final int firstIndex;
  private long column;

  /** {@code firstIndex} is printed for row 0 and column 0, where they have no ids. */
  public TextWriter(
      Encoder.Part part, PartOutput out, char delimiter, long lineValues, int firstIndex) {
    this.part = part;
    this.out = out;
    this.delimiter = delimiter;
    this.lineValues = lineValues;
    this.firstIndex = firstIndex;
    this.column = part.firstValue() % Math.max(1, lineValues);
  }

  @Override
  public void values(double[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      out.number(values[i]);
      column = column + 1 == lineValues ? 0 : column + 1;
      out.character(column == 0 ? '\n' : delimiter);
    }
  }

  @Override
  public void entries(long[] rows, int[] columns, double[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      label(part.rowIds(), rows[i]);
      label(part.columnIds(), columns[i]);
      out.number(values[i]);
      out.character('\n');
    }
  }

  private void label(@Nullable IdLookup ids, long index) throws IOException {
    if (ids == null) {
      out.index(index + firstIndex);
    } else {
      ByteBuffer id = ids.get(index);
      cell(id.array(), id.arrayOffset() + id.position(), id.arrayOffset() + id.limit());
    }
    out.character(delimiter);
  }

  private void cell(byte[] bytes, int from, int to) throws IOException {
    boolean plain = bytes[from] != ' ' && bytes[to - 1] != ' ';
    for (int i = from; i < to; i++) {
      plain &= bytes[i] != delimiter && bytes[i] != '"';
    }
    if (plain) {
      out.bytes(bytes, from, to - from);
      return;
    }
    out.character('"');
    for (int i = from; i < to; i++) {
      if (bytes[i] == '"') {
        out.character('"');
      }
      out.bytes(bytes, i, 1);
    }
    out.character('"');
  }
}
