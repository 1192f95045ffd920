package io.evenkeel.formats.parquet;

import io.airlift.compress.snappy.SnappyCompressor;
import io.evenkeel.formats.parquet.page.Thrift;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;

/** The finished pages of a chunk: version 1, in Snappy and with checksums, as Spark writes them. */
final class ChunkBuffer {
  /** What writers fill a page to. */
  static final int PAGE_BYTES = 1 << 20;

  private final Type type;
  private final List<String> path;
  private final SnappyCompressor snappy = new SnappyCompressor();
  private final List<byte[]> pages = new ArrayList<>();
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
  private byte[] compressed = new byte[0];
  private long storedBytes;
  private long plainBytes;
  private long dictionaryBytes;
  private long slots;

  ChunkBuffer(Type type, List<String> path) {
    this.type = type;
    this.path = path;
  }

  long storedBytes() {
    return storedBytes;
  }

  /** {@code page} has any levels and then the values, and an array behind it. */
  void addData(ByteBuffer page, int pageSlots, Encoding encoding) {
    PageHeader header =
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(pageSlots, encoding, Encoding.RLE, Encoding.RLE));
    pages.add(store(header, page));
    encodings.add(encoding);
    slots += pageSlots;
  }

  /** It is known last, and goes first. */
  void addDictionary(ByteBuffer page, int size, Encoding encoding) {
    PageHeader header =
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(size, encoding));
    pages.add(0, store(header, page));
    encodings.add(encoding);
    dictionaryBytes = pages.get(0).length;
  }

  /** Writes the pages at this offset, and is then empty. */
  ColumnMetaData writeTo(PartOutput out, long offset) throws IOException {
    ColumnMetaData chunk =
        new ColumnMetaData(
            type,
            List.copyOf(encodings),
            path,
            CompressionCodec.SNAPPY,
            slots,
            plainBytes,
            storedBytes,
            offset + dictionaryBytes);
    if (dictionaryBytes > 0) {
      chunk.setDictionary_page_offset(offset);
    }
    for (byte[] page : pages) {
      out.bytes(page, 0, page.length);
    }
    pages.clear();
    encodings.retainAll(Set.of(Encoding.RLE));
    storedBytes = 0;
    plainBytes = 0;
    dictionaryBytes = 0;
    slots = 0;
    return chunk;
  }

  @SuppressWarnings("ByteBufferBackingArray") // Its offset is taken into account.
  private byte[] store(PageHeader header, ByteBuffer page) {
    if (compressed.length < snappy.maxCompressedLength(page.remaining())) {
      compressed = new byte[snappy.maxCompressedLength(page.remaining())];
    }
    int length =
        snappy.compress(
            page.array(),
            page.arrayOffset() + page.position(),
            page.remaining(),
            compressed,
            0,
            compressed.length);
    CRC32 checksum = new CRC32();
    checksum.update(compressed, 0, length);
    byte[] start =
        Thrift.encode(
            header
                .setUncompressed_page_size(page.remaining())
                .setCompressed_page_size(length)
                .setCrc((int) checksum.getValue()));
    storedBytes += start.length + length;
    plainBytes += start.length + page.remaining();
    return ByteBuffer.allocate(start.length + length).put(start).put(compressed, 0, length).array();
  }
}
