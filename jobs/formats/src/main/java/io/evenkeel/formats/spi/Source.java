package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  /** The precision that it is computed in, unless the user chooses. */
  ElementType naturalType();

  /** Its file, or its parts. */
  List<PinnedFile> pinned();

  /** The same matrix, read from copies of some of its files. */
  Source copiedTo(Map<PinnedFile, PinnedFile> copies);

  /** Where its values lie in its one file, if they can be read by byte range. */
  default Optional<DirectView> directView() {
    return Optional.empty();
  }

  /** Its splits in the order of its rows, enough for so many workers. */
  default List<InputSplit> splits(int workers) {
    return List.of();
  }

  default Contents contents() {
    return Contents.dense(false);
  }

  default boolean holdsSparse() {
    return contents().sparse();
  }

  default boolean hasIds() {
    return contents().hasIds();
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
   * An array of fixed-width values in a file.
   *
   * @param gzipped whether the file must be decompressed before the array's offsets apply
   */
  record DirectView(StoredArray array, boolean gzipped) {}

  /**
   * What the splits give to a {@link BatchSink}.
   *
   * @param order that of dense values. For sparse entries it only tells of a symmetry
   * @param storedEntries about how many sparse entries the files hold, before any are mirrored
   */
  record Contents(boolean sparse, boolean hasIds, StoredArray.Order order, long storedEntries) {
    public static Contents dense(boolean hasIds) {
      return new Contents(false, hasIds, StoredArray.Order.ROWS, 0);
    }

    /** About how many sparse entries the splits give. */
    public long expectedEntries() {
      return storedEntries * (order.isTriangle() ? 2 : 1);
    }
  }
}
