package io.evenkeel.formats.parquet;

import static java.util.Objects.requireNonNull;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Writes one part as row groups, each of which is held until it is full. */
final class ParquetWriter implements Encoder.Writer {
  /** A small part of the smallest worker's heap. */
  private static final long GROUP_BYTES = 16 << 20;

  private static final int MAX_GROUP_ROWS = 1 << 20;

  /** Entries go to the columns so many at a time, after which the group is weighed. */
  private static final int BATCH_ROWS = 1 << 8;

  private final PartOutput out;
  private final List<ColumnWriter> columns = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private final long[] keys = new long[BATCH_ROWS];
  private final FlatColumnWriter rowIds;
  private final @Nullable FlatColumnWriter columnIds;
  private final @Nullable FlatColumnWriter ranks;
  private final @Nullable FlatColumnWriter values;
  private final @Nullable VectorColumnWriter vectors;
  private int groupRows;
  private long row;
  private int rank;

  /** {@code fields} are the table's columns in order. */
  ParquetWriter(Encoder.PartSpec part, List<SchemaElement> fields, PartOutput out) {

    this.out = out;
    boolean list = part.schema().listsEntries();
    SchemaElement numbers = fields.get(fields.size() - 1);
    this.rowIds = add(ids(fields.get(0), part.rowIds(), list));
    this.columnIds = list ? add(ids(fields.get(1), part.columnIds(), true)) : null;
    this.ranks =
        list && part.schema().table().ranked()
            ? add(new DictionaryColumnWriter(fields.get(2), (key, page) -> page.add((int) key)))
            : null;
    this.values = list ? add(numbers(numbers, part.schema().type())) : null;
    this.vectors =
        list ? null : add(new VectorColumnWriter(numbers, part.schema().type(), part.columns()));
    this.row = list ? -1 : part.firstValue() / part.columns();
  }

  @Override
  public void values(double[] numbers, int count) throws IOException {
    VectorColumnWriter column = requireNonNull(vectors);
    for (int done = 0; done < count; ) {
      done += column.add(numbers, done, count - done);
      if (column.endRow()) {
        keys[0] = row++;
        rowIds.add(keys, 1);
        endRows(1, true);
      }
    }
  }

  @Override
  public void entries(long[] rows, int[] matrixColumns, double[] numbers, int count)
      throws IOException {
    for (int done = 0, size; done < count; done += size) {
      size = Math.min(count - done, BATCH_ROWS - groupRows % BATCH_ROWS);
      addRows(rows, done, size);
      addColumns(matrixColumns, done, size);
      addNumbers(numbers, done, size);
      endRows(size, (groupRows + size) % BATCH_ROWS == 0);
    }
  }

  @Override
  public String finish() throws IOException {
    if (groupRows > 0) {
      writeGroup();
    }
    return ParquetEncoder.metadataOf(groups);
  }

  private <T extends ColumnWriter> T add(T column) {
    columns.add(column);
    return column;
  }

  private void addRows(long[] rows, int from, int count) throws IOException {
    System.arraycopy(rows, from, keys, 0, count);
    rowIds.add(keys, count);
    if (ranks != null) {
      for (int i = 0; i < count; i++) {
        rank = keys[i] == row ? rank + 1 : 1;
        row = keys[i];
        keys[i] = rank;
      }
      ranks.add(keys, count);
    }
  }

  private void addColumns(int[] matrixColumns, int from, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      keys[i] = matrixColumns[from + i];
    }
    requireNonNull(columnIds).add(keys, count);
  }

  private void addNumbers(double[] numbers, int from, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      keys[i] = Double.doubleToRawLongBits(numbers[from + i]);
    }
    requireNonNull(values).add(keys, count);
  }

  private void endRows(int count, boolean weigh) throws IOException {
    groupRows += count;
    if (groupRows == MAX_GROUP_ROWS || (weigh && heldBytes() >= GROUP_BYTES)) {
      writeGroup();
    }
  }

  private long heldBytes() {
    long bytes = 0;
    for (ColumnWriter column : columns) {
      bytes += column.heldBytes();
    }
    return bytes;
  }

  private void writeGroup() throws IOException {
    List<ColumnChunk> chunks = new ArrayList<>();
    long stored = 0;
    long plain = 0;
    for (ColumnWriter column : columns) {
      ColumnMetaData chunk = column.writeChunk(out, stored);
      chunks.add(new ColumnChunk(0).setMeta_data(chunk));
      stored += chunk.getTotal_compressed_size();
      plain += chunk.getTotal_uncompressed_size();
    }
    groups.add(new RowGroup(chunks, plain, groupRows).setTotal_compressed_size(stored));
    groupRows = 0;
  }

  /** Its keys are the numbers of rows, which stand for themselves where there are no ids. */
  private static FlatColumnWriter ids(
      SchemaElement field, @Nullable IdLookup lookup, boolean repeat) {
    IdCodec codec = new IdCodec(field);
    FlatColumnWriter.Values ids =
        lookup == null
            ? (key, page) -> page.add(key)
            : (key, page) -> codec.encode(lookup.get(key), page);
    // Readers know no dictionary of booleans.
    return repeat && field.getType() != Type.BOOLEAN
        ? new DictionaryColumnWriter(field, ids)
        : new PlainColumnWriter(field, ids);
  }

  /** Its keys are the bits of doubles. */
  private static FlatColumnWriter numbers(SchemaElement field, ElementType type) {
    return new PlainColumnWriter(
        field,
        type == ElementType.FLOAT32
            ? (key, page) -> page.add((float) Double.longBitsToDouble(key))
            : (key, page) -> page.add(Double.longBitsToDouble(key)));
  }
}
