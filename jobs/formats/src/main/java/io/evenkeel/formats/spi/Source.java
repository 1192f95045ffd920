package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A user's matrix, as its format found it. It travels in a job's request, and offers either a
 * direct view or splits.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.CUSTOM, property = "kind")
@JsonTypeIdResolver(FileFormats.Kinds.class)
public interface Source {
  /** As the user knows it, even once it has been uploaded. */
  String name();

  Shape shape();

  /** If not, the rows of {@link #shape} are an estimate, and each record read is one row. */
  boolean rowsAreKnown();

  /**
   * If not, the source is sparse, the columns of {@link #shape} are an estimate, and the greatest
   * column that is read is the last.
   */
  default boolean columnsAreKnown() {
    return !contents().entriesHaveIds();
  }

  default boolean shapeIsKnown() {
    return rowsAreKnown() && columnsAreKnown();
  }

  /**
   * Where the columns are not known, the one that becomes column 0, given the least that was read.
   * So a format can leave open whether its file counts from 0 or from 1.
   */
  default int firstColumn(int minIndex) {
    return 0;
  }

  /** The precision that it is computed in, unless the user chooses. */
  ElementType naturalType();

  /** Its file, or its parts. */
  List<PinnedFile> pinned();

  /** The same matrix, read from copies of some of its files. */
  Source copiedTo(Map<PinnedFile, PinnedFile> copies);

  /** Where its values lie in its one file, if they can be read by byte range. */
  default Optional<StoredArray> directView() {
    return Optional.empty();
  }

  /** Its splits in the order of its rows, enough for so many workers. */
  default List<InputSplit> splits(int workers) {
    return List.of();
  }

  default Contents contents() {
    return Contents.dense(null, List.of());
  }

  default boolean holdsSparse() {
    return contents().sparse();
  }

  default boolean hasIds() {
    return contents().rowIds() != null;
  }

  /** How much there is to parse, for {@code --dry-run}. */
  default String describeSize() {
    return Quantities.bytes(pinned().stream().mapToLong(PinnedFile::length).sum());
  }

  /** The message for the first fault in the input, which followed so many good records. */
  default String describeFault(ReadFault fault, long records) {
    return fault.describe();
  }

  /**
   * Follows the last split.
   *
   * @throws BadInputException if the input declares another number of records
   */
  default void checkRecords(long records) {}

  /** The last part of its name. */
  default String shortName() {
    return name().substring(name().lastIndexOf('/') + 1);
  }

  /**
   * What the splits give to a {@link BatchSink}.
   *
   * @param order that of dense values. For sparse entries it only tells of a symmetry
   * @param storedEntries about how many sparse entries the files hold, before any are mirrored
   * @param rowIds the column that names the rows, if one does
   * @param columnIds only for {@code --entries}, whose splits give {@link BatchSink#entry} and
   *     nothing else. Neither its rows nor its columns are known, and its shape is a guess
   * @param columnNames one for each column of the matrix, or none, as for a column of vectors
   */
  record Contents(
      boolean sparse,
      StoredArray.Order order,
      long storedEntries,
      @Nullable IdColumnSpec rowIds,
      @Nullable IdColumnSpec columnIds,
      List<String> columnNames) {
    public static Contents dense(@Nullable IdColumnSpec rowIds, List<String> columnNames) {
      return new Contents(false, StoredArray.Order.ROWS, 0, rowIds, null, columnNames);
    }

    /** Entries by the numbers of their rows and columns. */
    public static Contents sparse(@Nullable IdColumnSpec rowIds, long storedEntries) {
      return new Contents(true, StoredArray.Order.ROWS, storedEntries, rowIds, null, List.of());
    }

    /** Entries by their ids. */
    public static Contents entries(
        IdColumnSpec rowIds, IdColumnSpec columnIds, long storedEntries) {
      return new Contents(
          true, StoredArray.Order.ROWS, storedEntries, rowIds, columnIds, List.of());
    }

    public boolean entriesHaveIds() {
      return columnIds != null;
    }

    /** About how many sparse entries the splits give. */
    public long expectedEntries() {
      return storedEntries * (order.isTriangle() ? 2 : 1);
    }
  }
}
