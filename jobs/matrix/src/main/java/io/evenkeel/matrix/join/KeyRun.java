package io.evenkeel.matrix.join;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * One sorted run of keys. Each record is a 16-bit length, a key and the 32-bit place of its id in
 * the lists. An index follows the records: for the first of each block, the key again and the
 * record's offset. Numbers are little-endian.
 *
 * @param recordBytes the length before the index
 */
record KeyRun(
    @JsonProperty("recordBytes") int recordBytes, @JsonProperty("indexBytes") int indexBytes) {
  static final int BLOCK_RECORDS = 1 << 10;

  /** What a record takes besides its key. */
  static final int OVERHEAD_BYTES = Short.BYTES + Integer.BYTES;
}
