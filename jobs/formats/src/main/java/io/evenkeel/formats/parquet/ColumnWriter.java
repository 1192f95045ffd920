package io.evenkeel.formats.parquet;

import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import org.apache.parquet.format.ColumnMetaData;

/** Gathers one column's chunk of a row group. */
interface ColumnWriter {
  long heldBytes();

  /** Writes the chunk at this offset in its row group, and begins another. */
  ColumnMetaData writeChunk(PartOutput out, long offset) throws IOException;
}
