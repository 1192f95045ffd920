package io.evenkeel.formats.libsvm;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.IdColumn;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;

/**
 * How one input's lines are read.
 *
 * @param fromZero whether its indices are known to count from 0, though none may be 0
 * @param entries an estimate
 */
public record LibsvmSyntax(
    @JsonProperty("labelsAreIds") boolean labelsAreIds,
    @JsonProperty("fromZero") boolean fromZero,
    @JsonProperty("entries") long entries)
    implements LineSyntax {
  @Override
  public Source.Contents contents() {
    return Source.Contents.sparse(labelsAreIds ? IdColumn.ofText("label") : null, entries);
  }

  @Override
  public boolean columnsAreKnown() {
    return false;
  }

  @Override
  public int firstColumn(int leastRead) {
    return fromZero ? 0 : Math.min(1, leastRead);
  }

  @Override
  public LineParser parser(BatchBuilder batch) {
    return new LibsvmParser(labelsAreIds, batch);
  }
}
