package io.evenkeel.formats.npz;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.Source;
import java.util.List;
import java.util.Map;

/** SciPy's sparse matrices of the same width, one below another. */
public record ScipySource(
    @JsonProperty("name") String name, @JsonProperty("parts") List<ScipySplit> parts)
    implements Source {
  public ScipySource {
    parts = List.copyOf(parts);
    ScipySplit first = parts.get(0);
    for (ScipySplit part : parts) {
      ArraySource.checkWidth(
          first.data().segment(), first.shape(), part.data().segment(), part.shape());
      Shape shape = part.shape();
      if (shape.columns() > SparseMatrix.MAX_LENGTH
          || shape.rows() > SparseMatrix.MAX_LENGTH - part.firstRow()) {
        throw new BadInputException(
            "%s is past the limit of %s rows or columns for a sparse matrix."
                .formatted(name, Quantities.number(SparseMatrix.MAX_LENGTH)));
      }
    }
  }

  @Override
  public Shape shape() {
    ScipySplit last = parts.get(parts.size() - 1);
    return Shape.of(last.firstRow() + last.shape().rows(), last.shape().columns());
  }

  @Override
  public boolean rowsAreKnown() {
    return true;
  }

  @Override
  public ElementType naturalType() {
    return new ArraySource(name, parts.stream().map(ScipySplit::data).toList()).naturalType();
  }

  @Override
  public List<PinnedFile> pinned() {
    return parts.stream().flatMap(part -> part.pinned().stream()).toList();
  }

  @Override
  public Source copiedTo(Map<PinnedFile, PinnedFile> copies) {
    return new ScipySource(name, parts.stream().map(part -> part.copiedTo(copies)).toList());
  }

  @Override
  public List<InputSplit> splits(int workers) {
    return List.copyOf(parts);
  }

  @Override
  public Contents contents() {
    long entries = parts.stream().mapToLong(part -> part.data().rows()).sum();
    return Contents.sparse(null, entries);
  }
}
