package io.evenkeel.formats.parquet.page;

import java.nio.ByteBuffer;

/** Gives the values of one page as PLAIN has them, whatever their encoding. */
interface ValueDecoder {
  /**
   * The next values side by side, as what remains in a little-endian buffer that is valid until the
   * next call. Byte arrays are asked for one at a time, and come without their lengths.
   */
  ByteBuffer next(int count) throws ParquetException;
}
