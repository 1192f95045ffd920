package io.evenkeel.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.parquet.page.Thrift;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.BitPackingValuesWriter;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridValuesWriter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Writes a file with the Parquet project's encoders. A seed chooses what a writer is free to: row
 * groups, where pages end, their versions, encodings and codecs.
 */
final class SampleFile {
  private static final ByteBufferAllocator HEAP = HeapByteBufferAllocator.getInstance();
  private static final List<CompressionCodec> CODECS =
      List.copyOf(EnumSet.complementOf(EnumSet.of(CompressionCodec.BROTLI)));

  private final Random random;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private Consumer<FileMetaData> footerEdit = footer -> {};
  private Consumer<PageHeader> headerEdit = header -> {};

  SampleFile(long seed) {
    this.random = new Random(seed);
  }

  SampleFile withFooter(Consumer<FileMetaData> edit) {
    footerEdit = edit;
    return this;
  }

  SampleFile withPageHeaders(Consumer<PageHeader> edit) {
    headerEdit = edit;
    return this;
  }

  Path write(Path file, Field... fields) throws IOException {
    out.write("PAR1".getBytes(UTF_8));
    List<SchemaElement> schema =
        new ArrayList<>(List.of(Field.group("table", FieldRepetitionType.REQUIRED, fields.length)));
    Stream.of(fields).forEach(field -> schema.addAll(field.schema()));
    List<Field.Leaf> leaves = Stream.of(fields).flatMap(field -> field.leaves().stream()).toList();
    int rows = leaves.get(0).rows().size();
    List<RowGroup> groups = new ArrayList<>();
    for (int from = 0; from < rows; ) {
      int to = Math.min(rows, from + random.nextInt(2 * rows));
      List<ColumnChunk> chunks = new ArrayList<>();
      for (Field.Leaf leaf : leaves) {
        chunks.add(
            new ColumnChunk(0)
                .setMeta_data(
                    chunk(
                        leaf,
                        leaf.rows().subList(from, to).stream().flatMap(List::stream).toList())));
      }
      groups.add(new RowGroup(chunks, 0, to - from));
      from = to;
    }
    FileMetaData footer = new FileMetaData(1, schema, rows, groups);
    footerEdit.accept(footer);
    Files.createDirectories(requireNonNull(file.getParent()));
    return Files.write(file, close(out.toByteArray(), Thrift.encode(footer)));
  }

  /** A file's magic and row groups, followed by this footer. */
  static byte[] close(byte[] body, byte[] footer) {
    return join(body, footer, BytesUtils.intToBytes(footer.length), "PAR1".getBytes(UTF_8));
  }

  private ColumnMetaData chunk(Field.Leaf leaf, List<Field.Slot> slots) throws IOException {
    CompressionCodec codec = CODECS.get(random.nextInt(CODECS.size()));
    ColumnMetaData chunk =
        new ColumnMetaData(
            leaf.element().getType(),
            List.of(),
            List.of(leaf.element().getName()),
            codec,
            slots.size(),
            0,
            0,
            out.size());
    ValuesWriter values = encoder(leaf.element());
    List<byte[]> pages = new ArrayList<>();
    for (int from = 0; from < slots.size(); ) {
      int to = Math.min(slots.size(), from + 1 + random.nextInt(slots.size()));
      pages.add(page(leaf, slots.subList(from, to), values, chunk));
      from = to;
    }
    DictionaryPage dictionary = values.toDictPageAndClose();
    if (dictionary != null) {
      PageHeader header =
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(
                  new DictionaryPageHeader(dictionary.getDictionarySize(), Encoding.PLAIN));
      out.write(store(header, new byte[0], bytes(dictionary.getBytes()), codec, chunk));
      chunk.setDictionary_page_offset(chunk.getData_page_offset()).setData_page_offset(out.size());
    }
    pages.forEach(out::writeBytes);
    return chunk;
  }

  private ValuesWriter encoder(SchemaElement element) {
    if (element.getType() == Type.BYTE_ARRAY && random.nextInt(4) == 0) {
      return new DeltaLengthByteArrayValuesWriter(64, 1 << 10, HEAP);
    }
    PrimitiveTypeName physical =
        PrimitiveTypeName.valueOf(element.getType().name().replaceFirst("^BYTE_ARRAY", "BINARY"));
    PrimitiveType type =
        new PrimitiveType(
            PrimitiveType.Repetition.REQUIRED, physical, element.getType_length(), "v");
    return ParquetProperties.builder()
        .withWriterVersion(
            random.nextBoolean()
                ? ParquetProperties.WriterVersion.PARQUET_1_0
                : ParquetProperties.WriterVersion.PARQUET_2_0)
        .withDictionaryEncoding(random.nextBoolean())
        .withDictionaryPageSize(1 << random.nextInt(6, 12))
        .withPageSize(1 << 10)
        .withExtendedByteStreamSplitEncoding(random.nextInt(3) == 0)
        .build()
        .newValuesWriter(new ColumnDescriptor(new String[] {"v"}, type, 0, 0));
  }

  private byte[] page(
      Field.Leaf leaf, List<Field.Slot> slots, ValuesWriter values, ColumnMetaData chunk)
      throws IOException {
    slots.stream()
        .map(Field.Slot::value)
        .filter(Objects::nonNull)
        .forEach(value -> write(value, values));
    byte[] encoded = bytes(values.getBytes());
    Encoding encoding = Encoding.valueOf(values.getEncoding().name());
    values.reset();
    boolean second = random.nextBoolean();
    Encoding levels = !second && random.nextInt(4) == 0 ? Encoding.BIT_PACKED : Encoding.RLE;
    byte[] repetitions =
        levels(
            slots.stream().mapToInt(Field.Slot::repetition), leaf.maxRepetition(), levels, second);
    byte[] definitions =
        levels(
            slots.stream().mapToInt(Field.Slot::definition), leaf.maxDefinition(), levels, second);
    if (!second) {
      PageHeader header =
          new PageHeader()
              .setType(PageType.DATA_PAGE)
              .setData_page_header(new DataPageHeader(slots.size(), encoding, levels, levels));
      return store(
          header, new byte[0], join(repetitions, definitions, encoded), chunk.getCodec(), chunk);
    }
    int nulls = (int) slots.stream().filter(slot -> slot.value() == null).count();
    int rows = (int) slots.stream().filter(slot -> slot.repetition() == 0).count();
    DataPageHeaderV2 data =
        new DataPageHeaderV2(
                slots.size(), nulls, rows, encoding, definitions.length, repetitions.length)
            .setIs_compressed(random.nextBoolean());
    return store(
        new PageHeader().setType(PageType.DATA_PAGE_V2).setData_page_header_v2(data),
        join(repetitions, definitions),
        encoded,
        data.isIs_compressed() ? chunk.getCodec() : CompressionCodec.UNCOMPRESSED,
        chunk);
  }

  private static void write(Object value, ValuesWriter values) {
    if (value instanceof Boolean flag) {
      values.writeBoolean(flag);
    } else if (value instanceof Integer number) {
      values.writeInteger(number);
    } else if (value instanceof Long number) {
      values.writeLong(number);
    } else if (value instanceof Float number) {
      values.writeFloat(number);
    } else if (value instanceof Double number) {
      values.writeDouble(number);
    } else {
      values.writeBytes(
          Binary.fromConstantByteArray(
              value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value));
    }
  }

  private static byte[] levels(IntStream levels, int max, Encoding encoding, boolean bare)
      throws IOException {
    if (max == 0) {
      return new byte[0];
    }
    ValuesWriter writer =
        encoding == Encoding.RLE
            ? new RunLengthBitPackingHybridValuesWriter(
                BytesUtils.getWidthFromMaxInt(max), 64, 1 << 10, HEAP)
            : new BitPackingValuesWriter(max, 64, 1 << 10, HEAP);
    levels.forEach(writer::writeInteger);
    byte[] bytes = bytes(writer.getBytes());
    return Arrays.copyOfRange(bytes, bare ? Integer.BYTES : 0, bytes.length);
  }

  private byte[] store(
      PageHeader header,
      byte[] levels,
      byte[] plain,
      CompressionCodec codec,
      ColumnMetaData chunk) {
    byte[] body = join(levels, compress(codec, plain));
    CRC32 checksum = new CRC32();
    checksum.update(body);
    header
        .setUncompressed_page_size(levels.length + plain.length)
        .setCompressed_page_size(body.length)
        .setCrc((int) checksum.getValue());
    headerEdit.accept(header);
    byte[] start = Thrift.encode(header);
    chunk.setTotal_compressed_size(chunk.getTotal_compressed_size() + start.length + body.length);
    chunk.setTotal_uncompressed_size(
        chunk.getTotal_uncompressed_size() + start.length + levels.length + plain.length);
    return join(start, body);
  }

  private byte[] compress(CompressionCodec codec, byte[] plain) {
    byte[] head = Arrays.copyOf(plain, plain.length / 2);
    byte[] tail = Arrays.copyOfRange(plain, head.length, plain.length);
    return switch (codec) {
      case SNAPPY -> compress(new SnappyCompressor(), plain);
      case ZSTD -> compress(new ZstdCompressor(), plain);
      case GZIP -> join(Compression.gzip(head), Compression.gzip(tail));
      case LZ4_RAW -> compress(new Lz4Compressor(), plain);
      case LZ4 ->
          random.nextBoolean()
              ? compress(new Lz4Compressor(), plain)
              : join(frame(new Lz4Compressor(), head), frame(new Lz4Compressor(), tail));
      case LZO -> frame(new LzoCompressor(), plain);
      default -> plain;
    };
  }

  private static byte[] frame(Compressor compressor, byte[] plain) {
    byte[] block = compress(compressor, plain);
    return plain.length == 0
        ? plain
        : ByteBuffer.allocate(8 + block.length)
            .putInt(plain.length)
            .putInt(block.length)
            .put(block)
            .array();
  }

  private static byte[] compress(Compressor compressor, byte[] plain) {
    byte[] room = new byte[compressor.maxCompressedLength(plain.length)];
    return Arrays.copyOf(room, compressor.compress(plain, 0, plain.length, room, 0, room.length));
  }

  private static byte[] bytes(BytesInput input) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    input.writeAllTo(bytes);
    return bytes.toByteArray();
  }

  private static byte[] join(byte[]... pieces) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Stream.of(pieces).forEach(bytes::writeBytes);
    return bytes.toByteArray();
  }
}
