package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.delimited.TableLayout.Cells;
import io.evenkeel.formats.spi.ColumnAdvice;
import io.evenkeel.formats.spi.ColumnNames;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.TableOptions;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Decides what each column is for, from the options and, where they leave it open, the sample. */
final class CellSniffer {
  private final String table;
  private final List<String> names;
  private final List<RowProfile> rows;
  private final ColumnRoles roles;
  private final ColumnAdvice advice;
  private final Notices notices;
  private final boolean idsOnly;

  /** {@code names} has one for each cell, which is empty if the cell has none. */
  CellSniffer(
      String table,
      List<String> names,
      List<RowProfile> rows,
      TableOptions options,
      Notices notices) {
    this.table = table;
    this.names = names;
    this.rows = rows;
    this.roles = ColumnRoles.resolve(table, names, options, notices);
    this.advice = new ColumnAdvice(table, names);
    this.notices = notices;
    this.idsOnly = options.columns().idsOnly();
  }

  /** {@code indexCells} is how many of the first have no name, as pandas and R write an index. */
  Cells sniff(int indexCells) {
    if (roles.entries().isPresent()) {
      ColumnRoles.Entries entries = roles.entries().get();
      return new Cells(
          names.size(),
          entries.row(),
          entries.column(),
          Cells.runsOf(entries.value().stream().boxed().toList()),
          0);
    }
    if (roles.data().isEmpty()
        && IntStream.range(0, indexCells).anyMatch(cell -> !roles.hasRole(cell))) {
      tellOfIndex(indexCells);
    }
    List<Integer> data = roles.dataOr(cell -> cell >= indexCells);
    if (data.isEmpty() && !idsOnly) {
      throw new BadInputException(
          "The options leave %s no column of data. %s"
              .formatted(table, new ColumnNames(table, names).list()));
    }
    List<Integer> vectors =
        data.stream()
            .filter(
                cell ->
                    isMostly(
                        rows,
                        cell,
                        kind ->
                            kind == CellKind.VECTOR || (kind == CellKind.LIST && data.size() == 1)))
            .toList();
    if (!vectors.isEmpty()) {
      return ofVectors(vectors, data);
    }
    if (roles.data().isEmpty()) {
      advice.aboutData(data, roles.id().isPresent()).ifPresent(notices::warn);
    }
    return new Cells(
        names.size(), roles.id().orElse(Cells.NONE), Cells.NONE, Cells.runsOf(data), 0);
  }

  /** Whether most of a column's cells, leaving out the missing ones, are of some kinds. */
  static boolean isMostly(List<RowProfile> rows, int cell, Predicate<CellKind> test) {
    int lead = 0;
    for (RowProfile row : rows) {
      CellKind kind = row.kind(cell);
      lead += test.test(kind) ? 1 : kind == CellKind.EMPTY || kind == CellKind.MISSING ? 0 : -1;
    }
    return lead > 0;
  }

  /** As in Parquet, the only column of vectors is the data, and one named id gives the ids. */
  private Cells ofVectors(List<Integer> vectors, List<Integer> data) {
    int cell = vectors.get(0);
    if (vectors.size() > 1 || (roles.data().isPresent() && data.size() > 1)) {
      throw new BadInputException(
          "The data of %s can be numbers or one column of vectors, but not more. Choose one, as with --columns %s."
              .formatted(table, advice.option(List.of(cell))));
    }
    List<Integer> others = data.stream().filter(other -> other != cell).toList();
    int id =
        roles
            .id()
            .orElseGet(
                () ->
                    others.stream()
                        .filter(other -> names.get(other).equalsIgnoreCase("id"))
                        .findFirst()
                        .orElse(Cells.NONE));
    RowProfile first =
        rows.stream()
            .filter(row -> Set.of(CellKind.VECTOR, CellKind.LIST).contains(row.kind(cell)))
            .findFirst()
            .orElseThrow();
    byte[] text = first.text(cell).getBytes(UTF_8);
    int length = new VectorScanner().scan(text, 0, text.length, 0);
    if (length == 0) {
      throw new SampleFault(
          first.line, cell + 1, "the vector is empty. Fill it in, or remove the row.");
    }
    String guess =
        "Column %s of %s is read as vectors of %s."
            .formatted(cell + 1, table, Quantities.count(length, "number"));
    List<Integer> unread = others.stream().filter(other -> other != id).toList();
    if (!unread.isEmpty()) {
      notices.warn(
          "%s That leaves out %s.%s To leave them out without this warning, add --columns %s."
              .formatted(
                  guess,
                  Quantities.count(unread.size(), "other column"),
                  id == Cells.NONE
                      ? " If one names the rows, add --id-column, as in --id-column "
                          + advice.option(unread.subList(0, 1))
                          + "."
                      : "",
                  advice.option(List.of(cell))));
    } else if (first.kind(cell) == CellKind.LIST) {
      notices.warn(
          guess + " If its separator divides the table's cells, name that with --delimiter.");
    } else {
      notices.say(guess);
    }
    return new Cells(names.size(), id, Cells.NONE, Cells.runsOf(List.of(cell)), length);
  }

  private void tellOfIndex(int cells) {
    String guess =
        cells == 1
            ? "The first column of " + table + " has no name, so it is an index and not data."
            : "The first %s columns of %s have no names, so they are an index and not data."
                .formatted(cells, table);
    if (IntStream.range(0, cells)
        .anyMatch(cell -> isMostly(rows, cell, CellKind.DECIMAL::equals))) {
      notices.warn(guess + " To read such a column, give it a name, or its number in --columns.");
    } else {
      notices.say(guess);
    }
  }
}
