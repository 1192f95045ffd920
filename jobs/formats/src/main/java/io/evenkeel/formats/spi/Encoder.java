package io.evenkeel.formats.spi;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.matrix.Shape;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a format is written: a header, parts that tasks write at the same time, and a footer. The
 * committer joins them, so an encoder never learns whether a file holds all the parts or only one.
 */
public interface Encoder {
  /** What a format can hold, and what it needs of its parts. */
  enum Trait {
    /** Dense values are bare and little-endian, as in a working file, and no footer follows. */
    RAW_VALUES,
    /** Dense values go column by column. It goes only with {@link #SPARSE_MATRIX}. */
    COLUMN_MAJOR,
    /** A part may not begin or end within a row. */
    WHOLE_ROWS,
    /** It can hold a list of entries. */
    ENTRIES,
    /** Such a list is a matrix with a shape, so a sparse matrix is written without its zeros. */
    SPARSE_MATRIX,
    /** It can name rows and columns by their ids. */
    IDS
  }

  /**
   * What one file holds.
   *
   * @param entries the length of a list of entries, or empty for dense values
   */
  record Schema(Shape shape, ElementType type, OptionalLong entries) {}

  /**
   * What a writer knows of its part.
   *
   * @param firstValue the index, in row order, of its first dense value
   */
  record Part(
      long columns, long firstValue, @Nullable IdLookup rowIds, @Nullable IdLookup columnIds) {}

  /** A finished part, with what {@link Writer#finish} returned. */
  record WrittenPart(long bytes, String metadata) {}

  /** Writes one part. */
  interface Writer extends BatchSink {
    /** Writes what it has held back, and returns what the footer must know of the part. */
    default String finish() throws IOException {
      return "";
    }
  }

  /** Estimates for one value, by which work is planned and free space is checked. */
  record Cost(double cpuSeconds, double usualBytes, int minBytes) {
    public static final Cost TEXT = new Cost(8e-8, 20, "0.0,".length());
  }

  Set<Trait> traits();

  Cost cost(ElementType type);

  byte[] header(Schema schema);

  Writer open(Part part, PartOutput out) throws IOException;

  /** What follows these parts, which are in order. */
  default byte[] footer(Schema schema, List<WrittenPart> parts) {
    return new byte[0];
  }

  default boolean has(Trait trait) {
    return traits().contains(trait);
  }
}
