package io.evenkeel.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Reads required, flat columns with Apache Parquet's own decoders, and none of ours. */
final class LibraryReader {
  final FileMetaData footer;
  private final byte[] file;

  LibraryReader(byte[] file) throws IOException {
    int length = BytesUtils.readIntLittleEndian(file, file.length - 8);
    this.file = file;
    this.footer =
        Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - length, length));
  }

  /** Each value as its little-endian bytes, without any length. */
  List<ByteBuffer> column(int index) throws IOException {
    SchemaElement field = footer.getSchema().get(1 + index);
    PrimitiveTypeName physical =
        PrimitiveTypeName.valueOf(field.getType().name().replaceFirst("^BYTE_ARRAY", "BINARY"));
    PrimitiveType type =
        new PrimitiveType(PrimitiveType.Repetition.REQUIRED, physical, field.getType_length(), "v");
    ColumnDescriptor column = new ColumnDescriptor(new String[] {"v"}, type, 0, 0);
    List<ByteBuffer> values = new ArrayList<>();
    for (RowGroup group : footer.getRow_groups()) {
      int before = values.size();
      readChunk(group.getColumns().get(index).getMeta_data(), column, values);
      assertThat(values.size() - before).isEqualTo(group.getNum_rows());
    }
    return values;
  }

  private void readChunk(ColumnMetaData chunk, ColumnDescriptor column, List<ByteBuffer> values)
      throws IOException {
    long start =
        chunk.isSetDictionary_page_offset()
            ? chunk.getDictionary_page_offset()
            : chunk.getData_page_offset();
    InputStream in =
        new ByteArrayInputStream(file, (int) start, (int) chunk.getTotal_compressed_size());
    Dictionary dictionary = null;
    while (in.available() > 0) {
      PageHeader header = Util.readPageHeader(in);
      byte[] stored = in.readNBytes(header.getCompressed_page_size());
      byte[] page = new byte[header.getUncompressed_page_size()];
      new SnappyDecompressor().decompress(stored, 0, stored.length, page, 0, page.length);
      if (header.isSetDictionary_page_header()) {
        Encoding encoding =
            Encoding.valueOf(header.getDictionary_page_header().getEncoding().name());
        int size = header.getDictionary_page_header().getNum_values();
        dictionary =
            encoding.initDictionary(
                column, new DictionaryPage(BytesInput.from(page), size, encoding));
        assertThat(start + chunk.getTotal_compressed_size() - in.available())
            .isEqualTo(chunk.getData_page_offset());
        continue;
      }
      Encoding encoding = Encoding.valueOf(header.getData_page_header().getEncoding().name());
      ValuesReader reader =
          encoding.usesDictionary()
              ? encoding.getDictionaryBasedValuesReader(column, ValuesType.VALUES, dictionary)
              : encoding.getValuesReader(column, ValuesType.VALUES);
      int count = header.getData_page_header().getNum_values();
      reader.initFromPage(count, ByteBufferInputStream.wrap(ByteBuffer.wrap(page)));
      for (int i = 0; i < count; i++) {
        values.add(next(reader, column.getPrimitiveType().getPrimitiveTypeName()));
      }
    }
  }

  private static ByteBuffer next(ValuesReader reader, PrimitiveTypeName type) {
    ByteBuffer number = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return switch (type) {
      case BOOLEAN -> number.put((byte) (reader.readBoolean() ? 1 : 0)).flip();
      case INT32 -> number.putInt(reader.readInteger()).flip();
      case INT64 -> number.putLong(reader.readLong()).flip();
      case FLOAT -> number.putFloat(reader.readFloat()).flip();
      case DOUBLE -> number.putDouble(reader.readDouble()).flip();
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> reader.readBytes().toByteBuffer();
    };
  }
}
