package io.evenkeel.formats.idfile;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.Source;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A matrix and the file of its rows' ids. It has no splits: each of the two is loaded by itself.
 *
 * @param ids has a row for each id, and no columns
 */
public record IdentifiedSource(
    @JsonProperty("matrix") Source matrix, @JsonProperty("ids") Source ids) implements Source {
  @Override
  public String name() {
    return matrix.name();
  }

  @Override
  public Shape shape() {
    return matrix.shape();
  }

  @Override
  public boolean rowsAreKnown() {
    return matrix.rowsAreKnown();
  }

  @Override
  public boolean columnsAreKnown() {
    return matrix.columnsAreKnown();
  }

  @Override
  public ElementType naturalType() {
    return matrix.naturalType();
  }

  @Override
  public List<PinnedFile> pinned() {
    return Stream.concat(matrix.pinned().stream(), ids.pinned().stream()).toList();
  }

  @Override
  public Source copiedTo(Map<PinnedFile, PinnedFile> copies) {
    return new IdentifiedSource(matrix.copiedTo(copies), ids.copiedTo(copies));
  }

  @Override
  public Contents contents() {
    Contents own = matrix.contents();
    return new Contents(
        own.sparse(),
        own.order(),
        own.storedEntries(),
        ids.contents().rowIds(),
        null,
        own.columnNames());
  }

  /** Refuses an id file that is not as long as the matrix. */
  public void checkCounts(long rows, long idCount) {
    if (rows != idCount) {
      throw new BadInputException(
          "%s has %s, but %s has %s. --id-file takes one id a line for each row, with no header, and none for a row that --missing drop leaves out."
              .formatted(
                  ids.name(),
                  Quantities.count(idCount, "id"),
                  name(),
                  Quantities.count(rows, "row")));
    }
  }
}
