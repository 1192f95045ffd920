package io.evenkeel.formats.parquet;

import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;

/** Stores every row's value. */
final class PlainColumnWriter implements FlatColumnWriter {
  private final Values values;
  private final PlainValues page;
  private final ChunkBuffer chunk;

  PlainColumnWriter(SchemaElement field, Values values) {
    this.values = values;
    this.page = new PlainValues(field);
    this.chunk = new ChunkBuffer(field.getType(), List.of(field.getName()));
  }

  @Override
  public void add(long[] keys, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      values.add(keys[i], page);
    }
    if (page.count() >= PAGE_ROWS || page.bytes() >= ChunkBuffer.PAGE_BYTES) {
      endPage();
    }
  }

  @Override
  public long heldBytes() {
    return chunk.storedBytes();
  }

  @Override
  public ColumnMetaData writeChunk(PartOutput out, long offset) throws IOException {
    if (page.count() > 0) {
      endPage();
    }
    return chunk.writeTo(out, offset).setStatistics(page.endChunk());
  }

  private void endPage() {
    int rows = page.count();
    chunk.addData(page.endPage(), rows, Encoding.PLAIN);
  }
}
