package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.matrix.Shape;
import java.io.IOException;
import java.util.List;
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
    /** It is a table with named columns, and can hold the ids of dense rows and of entries. */
    IDS,
    /** A dense row is one cell of such a table, so the matrix's own columns have no names. */
    VECTORS,
    /** It compresses its own contents, and its readers would not open it within gzip. */
    COMPRESSED
  }

  /**
   * What one file holds.
   *
   * @param entries the length of a list of entries, or null for dense values
   */
  record Schema(
      @JsonProperty("shape") Shape shape,
      @JsonProperty("type") ElementType type,
      @JsonProperty("entries") @Nullable Long entries,
      @JsonProperty("table") Table table) {
    public boolean listsEntries() {
      return entries != null;
    }
  }

  /**
   * The columns of a format with {@link Trait#IDS}.
   *
   * <ul>
   *   <li>A list has the row, the column, perhaps the rank, and the value. A row or column without
   *       ids is its number from 0, as an int64.
   *   <li>Dense rows have the id, if there are ids, and then a column for each of the matrix's.
   *   <li>With {@link Trait#VECTORS}, dense rows always have two: the id or number, and the vector.
   * </ul>
   *
   * @param columnIds only for a list
   * @param ranked whether a list has each entry's place in its row, from 1, as an int32. A part of
   *     a list begins with a row, so its writer counts them
   * @param names one for each column. Only dense text may have none, and then has no header
   * @param header false if text is to go without its line of names
   */
  record Table(
      @JsonProperty("rowIds") @Nullable IdType rowIds,
      @JsonProperty("columnIds") @Nullable IdType columnIds,
      @JsonProperty("ranked") boolean ranked,
      @JsonProperty("names") List<String> names,
      @JsonProperty("header") boolean header) {
    public static final Table NONE = new Table(null, null, false, List.of(), false);
  }

  /**
   * What a writer knows of its part. Where dense rows have ids, it holds whole rows.
   *
   * @param firstValue the index, in row order, of its first dense value
   * @param rowIds has those of its rows, by their numbers in the whole matrix
   */
  record PartSpec(
      Schema schema, long firstValue, @Nullable IdLookup rowIds, @Nullable IdLookup columnIds) {
    public long columns() {
      return schema.shape().columns();
    }
  }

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

  Writer open(PartSpec part, PartOutput out) throws IOException;

  /** What follows these parts, which are in order. */
  default byte[] footer(Schema schema, List<WrittenPart> parts) {
    return new byte[0];
  }

  default boolean has(Trait trait) {
    return traits().contains(trait);
  }
}
