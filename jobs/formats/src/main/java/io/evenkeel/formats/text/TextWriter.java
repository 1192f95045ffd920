package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.PartOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes dense values with so many to a line, or a line for each sparse entry. */
public final class TextWriter implements Encoder.Writer {
  private static final byte[] HIVE_NULL = {'\\', 'N'};

  private final Encoder.PartSpec part;
  private final Encoder.Table table;
  private final PartOutput out;
  private final char delimiter;
  private final long lineValues;
  private final int firstIndex;
  private long row;
  private long column;
  private int rank;

  /** {@code firstIndex} is printed for row 0 and column 0, where they have no ids. */
  public TextWriter(
      Encoder.PartSpec part, PartOutput out, char delimiter, long lineValues, int firstIndex) {
    this.part = part;
    this.table = part.schema().table();
    this.out = out;
    this.delimiter = delimiter;
    this.lineValues = lineValues;
    this.firstIndex = firstIndex;
    this.row = part.firstValue() / Math.max(1, lineValues);
    this.column = part.firstValue() % Math.max(1, lineValues);
  }

  /** The line of a table's names, if it is to have one. */
  public static byte[] header(Encoder.Table table, char delimiter) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    List<String> names = table.header() ? table.names() : List.of();
    for (int i = 0; i < names.size(); i++) {
      line.writeBytes(cell(names.get(i).getBytes(UTF_8), delimiter));
      line.write(i == names.size() - 1 ? '\n' : delimiter);
    }
    return line.toByteArray();
  }

  @Override
  public void values(double[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      if (column == 0 && part.rowIds() != null) {
        label(part.rowIds(), table.rowIds(), row++);
      }
      out.number(values[i]);
      column = column + 1 == lineValues ? 0 : column + 1;
      out.character(column == 0 ? '\n' : delimiter);
    }
  }

  @Override
  public void entries(long[] rows, int[] columns, double[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      label(part.rowIds(), table.rowIds(), rows[i]);
      label(part.columnIds(), table.columnIds(), columns[i]);
      if (table.ranked()) {
        rank = rows[i] == row ? rank + 1 : 1;
        row = rows[i];
        out.index(rank);
        out.character(delimiter);
      }
      out.number(values[i]);
      out.character('\n');
    }
  }

  private void label(@Nullable IdLookup ids, @Nullable IdType type, long index) throws IOException {
    if (ids == null || type == null) {
      out.index(index + firstIndex);
    } else {
      byte[] cell = cell(type.text(ids.get(index)), delimiter);
      out.bytes(cell, 0, cell.length);
    }
    out.character(delimiter);
  }

  /** Quotes a text, if it would not otherwise read back as it is. */
  private static byte[] cell(byte[] text, char delimiter) {
    boolean plain =
        text.length > 0
            && !isPadding(text[0])
            && !isPadding(text[text.length - 1])
            && !Arrays.equals(text, HIVE_NULL);
    for (byte next : text) {
      plain &= next != delimiter && next != '"' && next != '\n' && next != '\r';
    }
    return plain
        ? text
        : ('"' + new String(text, ISO_8859_1).replace("\"", "\"\"") + '"').getBytes(ISO_8859_1);
  }

  private static boolean isPadding(byte character) {
    return character == ' ' || character == '\t';
  }
}
