package io.evenkeel.formats.parquet.page;

import io.evenkeel.common.Quantities;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TException;

/** Walks the pages of a chunk, checks their checksums and decompresses them. */
final class PageReader implements Closeable {
  private static final int MAX_PAGE_BYTES = 1 << 30;
  private static final int MAX_HEADER_BYTES = 16 << 20;

  /** A data page of either version, valid until the next is read. */
  record Page(
      int slots,
      HybridDecoder repetitions,
      HybridDecoder definitions,
      Encoding encoding,
      ByteBuffer values) {}

  private final ParquetInput file;
  private final Leaf leaf;
  private final ChunkMetadata chunk;
  private final FileCursor cursor;
  private final PageBuffer pageMemory = new PageBuffer();
  private final PageBuffer dictionaryMemory = new PageBuffer();
  private @Nullable Dictionary dictionary;
  private long slotsLeft;

  PageReader(ParquetInput file, Leaf leaf, ChunkMetadata chunk) {
    this.file = file;
    this.leaf = leaf;
    this.chunk = chunk;
    this.cursor =
        new FileCursor(
            file, chunk.offset(), chunk.offset() + chunk.storedBytes(), FileCursor.HEADER_BYTES);
    this.slotsLeft = chunk.slots();
  }

  /** The slots in the pages that are still to come. */
  long slotsLeft() {
    return slotsLeft;
  }

  /**
   * Reads the page that holds a slot. Of those before it, only the headers are read.
   *
   * @param passed how many slots come first, which is less than {@link #slotsLeft}
   */
  Page next(long passed) throws IOException {
    long slotsLeftThere = slotsLeft - passed;
    while (true) {
      PageHeader header = header();
      int slots = slots(header);
      slotsLeft -= slots;
      if (slotsLeft < slotsLeftThere) {
        return header.getType() == PageType.DATA_PAGE
            ? firstVersion(header)
            : secondVersion(header);
      }
      if (header.getType() == PageType.DICTIONARY_PAGE) {
        readDictionary(header);
      } else {
        cursor.pass(header.getCompressed_page_size());
      }
    }
  }

  Dictionary dictionary() throws ParquetException {
    if (dictionary == null) {
      throw ParquetException.damaged("a page refers to a dictionary that is not there");
    }
    return dictionary;
  }

  @Override
  public void close() throws IOException {
    try (cursor;
        pageMemory) {
      dictionaryMemory.close();
    }
  }

  private PageHeader header() throws IOException {
    PageHeader header = new PageHeader();
    try {
      header.read(Thrift.reading(cursor, MAX_HEADER_BYTES));
    } catch (TException | RuntimeException e) {
      throw Thrift.fault(e, "a page's header");
    }
    int stored = header.getCompressed_page_size();
    int plain = header.getUncompressed_page_size();
    if (stored < 0 || stored > chunk.storedBytes() || plain < 0 || plain > chunk.plainBytes()) {
      throw ParquetException.damaged("a page is longer than its column");
    }
    if (plain > PageDecompressor.maxPlainBytes(chunk.codec(), stored)) {
      throw ParquetException.damaged("a page declares more bytes than it can hold");
    }
    if (Math.max(stored, plain) > MAX_PAGE_BYTES) {
      throw new ParquetException(
          "a page is past the limit of %s. Write the file with smaller row groups."
              .formatted(Quantities.bytes(MAX_PAGE_BYTES)));
    }
    return header;
  }

  private int slots(PageHeader header) throws ParquetException {
    int slots =
        switch (header.getType()) {
          case DATA_PAGE ->
              header.isSetData_page_header() ? header.getData_page_header().getNum_values() : -1;
          case DATA_PAGE_V2 ->
              header.isSetData_page_header_v2()
                  ? header.getData_page_header_v2().getNum_values()
                  : -1;
          case DICTIONARY_PAGE ->
              header.isSetDictionary_page_header() && dictionary == null ? 0 : -1;
          case INDEX_PAGE -> 0;
        };
    if (slots < 0 || slots > slotsLeft) {
      throw ParquetException.damaged("a page's header does not agree with the footer");
    }
    return slots;
  }

  private void readDictionary(PageHeader header) throws IOException {
    ByteBuffer stored = body(header);
    ByteBuffer plain = dictionaryMemory.reserve(header.getUncompressed_page_size());
    file.codecs().decompress(chunk.codec(), stored, plain);
    dictionary = new Dictionary(leaf, plain, header.getDictionary_page_header().getNum_values());
  }

  private Page firstVersion(PageHeader header) throws IOException {
    DataPageHeader data = header.getData_page_header();
    int slots = data.getNum_values();
    ByteBuffer page = decompress(body(header), header.getUncompressed_page_size());
    HybridDecoder repetitions =
        levels(page, data.getRepetition_level_encoding(), leaf.maxRepetition(), slots);
    HybridDecoder definitions =
        levels(page, data.getDefinition_level_encoding(), leaf.maxDefinition(), slots);
    return new Page(slots, repetitions, definitions, data.getEncoding(), page);
  }

  /** Its levels are never compressed, and its values need not be. */
  private Page secondVersion(PageHeader header) throws IOException {
    DataPageHeaderV2 data = header.getData_page_header_v2();
    ByteBuffer page = body(header);
    HybridDecoder repetitions =
        HybridDecoder.levels(
            PageFields.take(page, data.getRepetition_levels_byte_length()), leaf.maxRepetition());
    HybridDecoder definitions =
        HybridDecoder.levels(
            PageFields.take(page, data.getDefinition_levels_byte_length()), leaf.maxDefinition());
    ByteBuffer values =
        data.isIs_compressed()
            ? decompress(page, header.getUncompressed_page_size() - page.position())
            : page;
    return new Page(data.getNum_values(), repetitions, definitions, data.getEncoding(), values);
  }

  private static HybridDecoder levels(ByteBuffer page, Encoding encoding, int max, int slots)
      throws ParquetException {
    if (max == 0) {
      return HybridDecoder.levels(page, 0);
    }
    return switch (encoding) {
      case RLE -> HybridDecoder.levels(PageFields.takePrefixed(page), max);
      case BIT_PACKED -> HybridDecoder.legacyLevels(page, max, slots);
      default -> throw ParquetException.damaged("a page has levels in the encoding " + encoding);
    };
  }

  private ByteBuffer body(PageHeader header) throws IOException {
    ByteBuffer stored = cursor.take(header.getCompressed_page_size());
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(stored.duplicate());
      if ((int) checksum.getValue() != header.getCrc()) {
        throw ParquetException.damaged("a page does not match its checksum");
      }
    }
    return stored;
  }

  private ByteBuffer decompress(ByteBuffer stored, int plainBytes) throws IOException {
    if (chunk.codec() == CompressionCodec.UNCOMPRESSED) {
      return stored;
    }
    ByteBuffer plain = pageMemory.reserve(Math.max(0, plainBytes));
    file.codecs().decompress(chunk.codec(), stored, plain);
    return plain;
  }
}
