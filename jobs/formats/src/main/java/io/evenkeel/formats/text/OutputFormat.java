package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.NpyHeader;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Locale;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** How a result is written. Its parts are compressed one by one, which gzip allows. */
public record OutputFormat(
    @JsonProperty("notation") Notation notation,
    @JsonProperty("gzipped") boolean gzipped,
    @JsonProperty("type") ElementType type) {
  private static final int GZIP_BUFFER_BYTES = 1 << 16;

  /**
   * The format that a file's name asks for.
   *
   * @throws BadInputException if it asks for none
   */
  public static OutputFormat of(URI path, ElementType type) {
    return new OutputFormat(
        Notation.of(path), path.getPath().toLowerCase(Locale.ROOT).endsWith(".gz"), type);
  }

  /** Bare little-endian entries, as in a working file. */
  public static OutputFormat binary(ElementType type) {
    return new OutputFormat(Notation.NPY, false, type);
  }

  public boolean writesBinary() {
    return notation == Notation.NPY && !gzipped;
  }

  /** What comes before all the entries of a matrix. In text, a vector is a column. */
  public byte[] denseHeader(Shape shape) {
    return stored(
        switch (notation) {
          case NPY -> NpyHeader.encode(type, shape);
          case MARKET -> market("array", shape.rows() + " " + shape.columns());
          case CSV, TSV -> new byte[0];
        });
  }

  /** What comes before a list of rows, columns and values. */
  public byte[] sparseHeader(SparseMatrix matrix) {
    return stored(
        notation.isTable()
            ? "row,column,value\n".replace(',', notation.delimiter()).getBytes(US_ASCII)
            : market(
                "coordinate", matrix.rows() + " " + matrix.columns() + " " + matrix.entries()));
  }

  /** A stream that compresses what is written to it, if this format does. */
  public OutputStream compressing(OutputStream out) throws IOException {
    return gzipped ? new QuickGzip(out) : out;
  }

  private byte[] stored(byte[] text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = compressing(bytes)) {
      out.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static byte[] market(String format, String sizes) {
    return ("%%MatrixMarket matrix " + format + " real general\n" + sizes + "\n")
        .getBytes(US_ASCII);
  }

  /** On digits, the default level takes several times as long to save a few parts in a hundred. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, GZIP_BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
