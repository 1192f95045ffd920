package io.evenkeel.formats.parquet;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

/**
 * Writes a column of lists of one length. Their levels are known beforehand, so they are written as
 * runs and not value by value.
 */
final class VectorColumnWriter implements ColumnWriter {
  private static final String LIST = "list";
  private static final String ELEMENT = "element";

  private final ElementType type;
  private final int length;
  private final int pageRows;
  private final ChunkBuffer chunk;

  /** The repetition levels of one row: a run of one 0, and a run of 1s. */
  private final byte[] rowLevels;

  /** The values, after room for the levels of a full page. */
  private final ByteBuffer page;

  private final int valuesStart;
  private int rows;
  private int column;

  /** {@code field} has the column's name and the type of its numbers. */
  VectorColumnWriter(SchemaElement field, ElementType type, long length) {
    checkLength(length);
    this.type = type;
    this.length = (int) length;
    this.chunk = new ChunkBuffer(field.getType(), List.of(field.getName(), LIST, ELEMENT));
    ByteBuffer runs = ByteBuffer.allocate(16).put(run(1, 0)).put(run(this.length - 1, 1));
    this.rowLevels = Arrays.copyOf(runs.array(), runs.position());
    this.pageRows =
        Math.max(1, ChunkBuffer.PAGE_BYTES / (this.length * type.bytes() + rowLevels.length));
    this.valuesStart = levelBytes(pageRows);
    this.page =
        ByteBuffer.allocate(valuesStart + pageRows * this.length * type.bytes())
            .order(ByteOrder.LITTLE_ENDIAN)
            .position(valuesStart);
  }

  static void checkLength(long length) {
    if (length < 1 || length > ListReader.MAX_LENGTH) {
      throw new BadInputException(
          "A row of %s cannot be written to Parquet, where a vector has from 1 to %s. Write .npy."
              .formatted(
                  Quantities.count(length, "number"), Quantities.number(ListReader.MAX_LENGTH)));
    }
  }

  /** The standard three levels of such a column. */
  static List<SchemaElement> fields(SchemaElement field) {
    return List.of(
        new SchemaElement(field.getName())
            .setRepetition_type(FieldRepetitionType.REQUIRED)
            .setNum_children(1)
            .setConverted_type(ConvertedType.LIST)
            .setLogicalType(LogicalType.LIST(new ListType())),
        new SchemaElement(LIST).setRepetition_type(FieldRepetitionType.REPEATED).setNum_children(1),
        field.deepCopy().setName(ELEMENT));
  }

  /** Takes numbers as far as the end of the row, and returns how many. */
  int add(double[] numbers, int from, int max) {
    int count = Math.min(max, length - column);
    int start = page.position();
    if (type == ElementType.FLOAT64) {
      page.asDoubleBuffer().put(numbers, from, count);
    } else {
      for (int i = 0; i < count; i++) {
        page.putFloat(start + i * Float.BYTES, (float) numbers[from + i]);
      }
    }
    page.position(start + count * type.bytes());
    column += count;
    return count;
  }

  /** Ends the row if it is whole, and returns whether it was. */
  boolean endRow() {
    if (column < length) {
      return false;
    }
    column = 0;
    if (++rows == pageRows) {
      endPage();
    }
    return true;
  }

  @Override
  public long heldBytes() {
    return chunk.storedBytes();
  }

  @Override
  public ColumnMetaData writeChunk(PartOutput out, long offset) throws IOException {
    if (rows > 0) {
      endPage();
    }
    return chunk.writeTo(out, offset);
  }

  private void endPage() {
    int start = valuesStart - levelBytes(rows);
    byte[] definitions = run(rows * length, 1);
    page.flip().position(start).putInt(rows * rowLevels.length);
    for (int row = 0; row < rows; row++) {
      page.put(rowLevels);
    }
    page.putInt(definitions.length).put(definitions);
    chunk.addData(page.position(start), rows * length, Encoding.PLAIN);
    page.clear().position(valuesStart);
    rows = 0;
  }

  private int levelBytes(int count) {
    return 2 * Integer.BYTES + count * rowLevels.length + run(count * length, 1).length;
  }

  /** So many of one level, in the hybrid encoding. */
  private static byte[] run(int count, int level) {
    ByteBuffer run = ByteBuffer.allocate(6);
    if (count > 0) {
      HybridEncoder.putRun(count, level, 1, run);
    }
    return Arrays.copyOf(run.array(), run.position());
  }
}
