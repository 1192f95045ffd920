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
import org.jspecify.annotations.Nullable;

/** Writes one part as row groups, each of which is held until it is full. */
final class ParquetWriter implements Encoder.Writer {
  /** A small part of the smallest worker's heap. */
  private static final long GROUP_BYTES = 16 << 20;

  /** The library's writers hold a page's dictionary indices as ints. */
  private static final int MAX_GROUP_ROWS = 1 << 20;

  private static final int CHECK_ROWS = 1 << 8;

  private final Encoder.PartSpec part;
  private final PartOutput out;
  private final List<ColumnWriter> columns = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private final Ids rowIds;
  private final @Nullable Ids columnIds;
  private final @Nullable FlatColumnWriter ranks;
  private final @Nullable FlatColumnWriter values;
  private final @Nullable VectorColumnWriter vectors;
  private int groupRows;
  private long row;
  private int rank;

  /** {@code fields} are the table's columns in order. */
  ParquetWriter(Encoder.PartSpec part, List<SchemaElement> fields, PartOutput out) {
    this.part = part;
    this.out = out;
    boolean list = part.schema().listsEntries();
    SchemaElement numbers = fields.get(fields.size() - 1);
    this.rowIds =
        new Ids(part.rowIds(), fields.get(0), add(new FlatColumnWriter(fields.get(0), list)));
    this.columnIds =
        list
            ? new Ids(
                part.columnIds(), fields.get(1), add(new FlatColumnWriter(fields.get(1), true)))
            : null;
    this.ranks =
        list && part.schema().table().ranked()
            ? add(new FlatColumnWriter(fields.get(2), true))
            : null;
    this.values = list ? add(new FlatColumnWriter(numbers, false)) : null;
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
        rowIds.add(row++);
        endRow(true);
      }
    }
  }

  @Override
  public void entries(long[] rows, int[] matrixColumns, double[] numbers, int count)
      throws IOException {
    for (int i = 0; i < count; i++) {
      rowIds.add(rows[i]);
      requireNonNull(columnIds).add(matrixColumns[i]);
      if (ranks != null) {
        rank = rows[i] == row ? rank + 1 : 1;
        row = rows[i];
        ranks.add(rank);
      }
      if (part.schema().type() == ElementType.FLOAT32) {
        requireNonNull(values).add((float) numbers[i]);
      } else {
        requireNonNull(values).add(numbers[i]);
      }
      endRow(groupRows % CHECK_ROWS == 0);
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

  private void endRow(boolean weigh) throws IOException {
    if (++groupRows == MAX_GROUP_ROWS || (weigh && heldBytes() >= GROUP_BYTES)) {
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

  /** A column of ids, or of numbers where there are none. */
  private static final class Ids {
    private final @Nullable IdLookup lookup;
    private final IdCodec codec;
    private final FlatColumnWriter column;

    Ids(@Nullable IdLookup lookup, SchemaElement field, FlatColumnWriter column) {
      this.lookup = lookup;
      this.codec = new IdCodec(field);
      this.column = column;
    }

    void add(long index) throws IOException {
      if (lookup == null) {
        column.add(index);
      } else {
        codec.encode(lookup.get(index), column);
      }
    }
  }
}
