package io.evenkeel.matrix.load;

import static java.util.Objects.requireNonNull;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.join.IdList;
import io.evenkeel.matrix.join.IdMatches;
import io.evenkeel.matrix.shuffle.EntryRuns;
import io.evenkeel.matrix.shuffle.MergeEntriesOperator;

/**
 * A table that has an entry a line, by ids. It is parsed once, and becomes a matrix when a join has
 * given each of its ids a row or a column.
 */
public final class EntryTable {
  private final Source source;
  private final ElementType type;
  private final Operator<ParsedInput> parsed;

  public EntryTable(Source source, String name, ElementType type) {
    this.source = source;
    this.type = type;
    this.parsed = new ParseOperator(source, name, type, false);
  }

  /** The ids of its rows or of its columns, with repeats. */
  public Operator<IdList> ids(boolean ofRows) {
    return parsed.map(
        table -> new IdList(requireNonNull(ofRows ? table.ids().rows() : table.ids().columns())));
  }

  /** Repeated entries are summed, and one with an id that has no match is left out. */
  public Operator<MatrixHandle> matrix(
      String name, Operator<IdMatches> rows, Operator<IdMatches> columns, boolean transposed) {
    Operator<EntryRuns> runs =
        new RenumberOperator(
                parsed, source.contents().expectedEntries(), rows, columns, name, transposed)
            .map(RenumberOperator.Renumbered::runs);
    return new MergeEntriesOperator(runs, name, type);
  }
}
