package io.evenkeel.matrix.convert;

import java.io.Closeable;
import java.io.IOException;

/** What stands for a row or a column in a list of entries. */
interface Labels extends Closeable {
  void print(long index, Printer out) throws IOException;

  @Override
  default void close() throws IOException {}
}
