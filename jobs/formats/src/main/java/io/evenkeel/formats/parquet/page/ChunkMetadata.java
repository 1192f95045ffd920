package io.evenkeel.formats.parquet.page;

import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;

/**
 * What reading needs of a column chunk's metadata.
 *
 * @param offset that of its first page
 * @param slots its values, nulls and empty lists, each of which has a pair of levels
 */
public record ChunkMetadata(
    long offset, long storedBytes, long plainBytes, long slots, CompressionCodec codec) {
  public static ChunkMetadata of(ColumnMetaData metadata) {
    long data = metadata.getData_page_offset();
    long dictionary = metadata.getDictionary_page_offset();
    // Some writers give 0 for a dictionary that is not there.
    return new ChunkMetadata(
        dictionary > 0 && dictionary < data ? dictionary : data,
        metadata.getTotal_compressed_size(),
        metadata.getTotal_uncompressed_size(),
        metadata.getNum_values(),
        metadata.getCodec());
  }

  /** An estimate for one core. */
  public double decompressionSeconds() {
    return (double) plainBytes
        * switch (codec) {
          case UNCOMPRESSED -> 0;
          case SNAPPY, LZ4, LZ4_RAW, LZO -> 3e-10;
          case ZSTD -> 2e-9;
          case GZIP, BROTLI -> 6e-9;
        };
  }
}
