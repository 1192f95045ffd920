package io.evenkeel.formats.parquet.page;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Reads and writes Parquet's structures, with limits on what a length in them can allocate. */
public final class Thrift {
  private static final int MAX_STRING_BYTES = 16 << 20;
  private static final int MAX_LIST_LENGTH = 1 << 20;
  private static final int MAX_DEPTH = 32;

  private Thrift() {}

  /** Reads a structure of at most so many bytes. */
  public static TProtocol reading(InputStream in, int maxBytes) throws TTransportException {
    TConfiguration limits = new TConfiguration(maxBytes, maxBytes, MAX_DEPTH);
    return new TCompactProtocol(
        new TIOStreamTransport(limits, in), MAX_STRING_BYTES, MAX_LIST_LENGTH) {
      @Override
      public void skip(byte type) throws TException {
        skip(type, MAX_DEPTH);
      }
    };
  }

  /** Tells a fault of the file system, which Thrift wraps, from damage to {@code structure}. */
  public static IOException fault(Exception e, String structure) {
    if (e.getCause() instanceof IOException cause) {
      return cause;
    }
    String message = String.valueOf(e.getMessage());
    // Thrift reads a number that it does not know as null, and then misses the field.
    if (message.matches("(?s)Required field '(codec|encoding)' was not present.*")) {
      return ParquetException.unsupported(
          message.contains("'codec'") ? "an unknown codec" : "an unknown encoding",
          "If it is not damaged, write it again with the writer's defaults.");
    }
    return ParquetException.damaged(structure + " cannot be decoded");
  }

  public static byte[] encode(TBase<?, ?> structure) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      structure.write(new TCompactProtocol(new TIOStreamTransport(bytes)));
    } catch (TException e) {
      throw new IllegalArgumentException("Incomplete: " + structure, e);
    }
    return bytes.toByteArray();
  }

  /** Fills an empty structure with what {@link #encode} gave. */
  public static <T extends TBase<?, ?>> T decode(byte[] bytes, T structure) {
    try {
      structure.read(new TCompactProtocol(new TIOStreamTransport(new ByteArrayInputStream(bytes))));
    } catch (TException e) {
      throw new IllegalArgumentException("Not a " + structure.getClass().getSimpleName(), e);
    }
    return structure;
  }
}
