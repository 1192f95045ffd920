package io.evenkeel.formats.parquet;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.FileGroups;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.Source;
import java.util.List;
import java.util.Map;

/**
 * A Parquet table, in one file or in parts.
 *
 * @param storedEntries about how many, if it is sparse
 */
record ParquetSource(
    @JsonProperty("name") String name,
    @JsonProperty("parts") List<ParquetPart> parts,
    @JsonProperty("selection") Projection projection,
    @JsonProperty("naturalType") ElementType naturalType,
    @JsonProperty("storedEntries") long storedEntries)
    implements Source {
  private static final int PIECES_PER_WORKER = 4;
  private static final double MIN_SLICE_SECONDS = 0.1;
  private static final double MAX_SHARED_SECONDS = 0.4;

  @Override
  public Shape shape() {
    long rows = parts.stream().mapToLong(ParquetPart::rows).sum();
    if (projection.layout() == Projection.DataKind.ENTRIES) {
      long guess = Math.min(rows, 10 * (long) Math.sqrt((double) rows));
      return Shape.of(guess, guess);
    }
    return Shape.of(rows, projection.width());
  }

  @Override
  public boolean rowsAreKnown() {
    return projection.rowsAreKnown();
  }

  @Override
  public boolean columnsAreKnown() {
    return projection.layout() != Projection.DataKind.ENTRIES;
  }

  @Override
  public List<PinnedFile> pinned() {
    return parts.stream().map(ParquetPart::file).toList();
  }

  @Override
  public Source copiedTo(Map<PinnedFile, PinnedFile> copies) {
    List<ParquetPart> copied =
        parts.stream()
            .map(part -> part.copiedTo(copies.getOrDefault(part.file(), part.file())))
            .toList();
    return new ParquetSource(name, copied, projection, naturalType, storedEntries);
  }

  @Override
  public Contents contents() {
    List<IdColumnSpec> ids =
        projection.ids().stream()
            .map(id -> id.name().equals(PandasIndex.UNNAMED) ? new IdColumnSpec("", id.type()) : id)
            .toList();
    IdColumnSpec rowIds = ids.isEmpty() ? null : ids.get(0);
    return switch (projection.layout()) {
      case NUMBERS -> Contents.dense(rowIds, projection.data());
      case VECTORS -> Contents.dense(rowIds, List.of());
      case SPARSE_VECTORS -> Contents.sparse(rowIds, storedEntries);
      case ENTRIES -> Contents.entries(ids.get(0), ids.get(1), storedEntries);
    };
  }

  /**
   * Small files go together. A row group is sliced only as far as keeps the workers busy, because
   * each slice must walk the pages before it.
   */
  @Override
  public List<InputSplit> splits(int workers) {
    double total = parts.stream().mapToDouble(ParquetPart::seconds).sum();
    double piece = Math.max(MIN_SLICE_SECONDS, total / PIECES_PER_WORKER / workers);
    List<ParquetPart> sliced =
        parts.stream()
            .filter(part -> part.rows() > 0)
            .map(
                part ->
                    part.sliced(Math.max(1, (int) (part.seconds() / part.groups() / piece + 0.25))))
            .toList();
    return FileGroups.byCost(sliced, ParquetPart::seconds, Math.min(piece, MAX_SHARED_SECONDS))
        .stream()
        .<InputSplit>map(files -> new ParquetSplit(projection, files))
        .toList();
  }

  @Override
  public String describeSize() {
    return Source.super.describeSize() + " of Parquet";
  }
}
