package io.evenkeel.formats.parquet;

import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.parquet.page.ChunkMetadata;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What one part's footer adds to a table.
 *
 * @param seconds what decoding the chosen columns should take
 * @param slots those of the data
 * @param denseSlots those of Spark ML's values that have no index
 * @param single whether float32 holds all its numbers
 */
record PartSummary(
    PinnedFile file,
    long rows,
    int groups,
    double seconds,
    long slots,
    long denseSlots,
    boolean single,
    boolean storesIndex,
    List<IdType> ids) {
  private static final double LIST_SLOT_SECONDS = 1e-9;
  private static final double FLAT_SLOT_SECONDS = 2e-8;

  static PartSummary empty(PinnedFile part) {
    return new PartSummary(part, 0, 0, 0, 0, 0, true, false, List.of());
  }

  static PartSummary of(PinnedFile part, Footer footer, ColumnChoice choice)
      throws ParquetException {
    List<Column> ids = footer.schema().find(choice.idNames());
    List<Column> data = footer.schema().find(choice.dataNames());
    List<Leaf> leaves =
        Stream.concat(ids.stream(), data.stream())
            .flatMap(column -> column.leaves().stream())
            .toList();
    List<Leaf> numbers = numberLeaves(data);
    double seconds = 0;
    long slots = 0;
    long denseSlots = 0;
    for (Footer.Group group : footer.groups()) {
      for (Leaf leaf : leaves) {
        ChunkMetadata chunk = group.chunk(leaf);
        seconds +=
            chunk.decompressionSeconds()
                + (double) chunk.slots() * LIST_SLOT_SECONDS
                + (double) group.rows() * FLAT_SLOT_SECONDS;
      }
      for (Leaf leaf : numbers) {
        slots += group.chunk(leaf).slots();
      }
      if (!data.isEmpty() && data.get(0) instanceof Column.SparkVector vectors) {
        denseSlots +=
            group.chunk(vectors.values()).slots() - group.chunk(vectors.indices()).slots();
      }
    }

    return new PartSummary(
        part,
        footer.rows(),
        footer.groups().size(),
        seconds,
        slots,
        denseSlots,
        isSingle(data),
        !footer.schema().index().stored().isEmpty(),
        ids.stream().map(column -> column.idType().orElseThrow()).toList());
  }

  private static List<Leaf> numberLeaves(List<Column> data) {
    return data.stream()
        .map(
            column ->
                column instanceof Column.Vectors vectors
                    ? vectors.values()
                    : column.leaves().get(0))
        .toList();
  }

  /** Whether float32 holds all their numbers. */
  static boolean isSingle(List<Column> data) {
    return !data.isEmpty()
        && numberLeaves(data).stream()
            .allMatch(
                leaf -> NumberType.of(leaf).orElseThrow().computedAs() == ElementType.FLOAT32);
  }
}
