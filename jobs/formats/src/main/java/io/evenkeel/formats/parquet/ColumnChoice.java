package io.evenkeel.formats.parquet;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.spi.ColumnAdvice;
import io.evenkeel.formats.spi.ColumnNames;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.TableOptions;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns that give a table's ids and its data: those that the user names, or else the
 * defaults.
 *
 * @param ids two for entries, and otherwise at most one
 * @param takesAll whether the data is every column that has no other role
 */
record ColumnChoice(
    Projection.DataKind layout, List<Column> ids, List<Column> data, boolean takesAll) {
  private static final int MAX_LISTED = 10;

  /**
   * @param partitionKeys the names of the {@code key=value} directories above the file
   * @throws BadInputException if the columns cannot serve, or the choice is the user's to make
   */
  static ColumnChoice of(
      String table,
      TableSchema schema,
      Set<String> partitionKeys,
      TableOptions options,
      Notices notices) {
    ColumnRoles roles = ColumnRoles.resolve(table, schema.names(), options, notices);
    return new Chooser(table, schema, roles, partitionKeys, notices).choose();
  }

  List<String> idNames() {
    return ids.stream().map(Column::name).toList();
  }

  List<String> dataNames() {
    return data.stream().map(Column::name).toList();
  }

  private record Chooser(
      String table,
      TableSchema schema,
      ColumnRoles roles,
      Set<String> partitionKeys,
      Notices notices) {
    ColumnChoice choose() {
      if (roles.entries().isPresent()) {
        ColumnRoles.Entries entries = roles.entries().get();
        List<Column> value = entries.value().stream().mapToObj(this::column).toList();
        value.forEach(
            column -> requireNumbers(column, "Name another as the value of --entries, or none."));
        return new ColumnChoice(
            Projection.DataKind.ENTRIES,
            List.of(id(entries.row()), id(entries.column())),
            value,
            false);
      }
      Optional<Column> naming =
          roles.id().isPresent() ? Optional.of(id(roles.id().getAsInt())) : defaultId();
      List<Column> ids = naming.filter(column -> column.idType().isPresent()).stream().toList();
      if (naming.isPresent() && ids.isEmpty()) {
        notices.warn(
            "Column '%s' of %s holds %s, which cannot be ids, so the rows are numbered. If another names them, add --id-column NAME."
                .formatted(naming.get().name(), table, naming.get().holds()));
      }
      if (roles.data().isPresent()) {
        return chosen(ids, roles.data().get().stream().map(this::column).toList());
      }
      List<Column> rest =
          unassigned()
              .filter(
                  column ->
                      !naming.equals(Optional.of(column))
                          && !schema.index().names().contains(column.name()))
              .toList();
      List<Column> vectors = rest.stream().filter(Column.Vectors.class::isInstance).toList();
      return vectors.isEmpty() ? numbers(ids, rest) : vectors(ids, vectors, rest);
    }

    private ColumnChoice chosen(List<Column> ids, List<Column> data) {
      if (data.size() == 1 && data.get(0) instanceof Column.Vectors) {
        return new ColumnChoice(Projection.DataKind.VECTORS, ids, data, false);
      }
      data.forEach(
          column ->
              requireNumbers(
                  column, "--columns takes columns of numbers, or one column of vectors."));
      return new ColumnChoice(Projection.DataKind.NUMBERS, ids, data, false);
    }

    private ColumnChoice vectors(List<Column> ids, List<Column> vectors, List<Column> rest) {
      if (vectors.size() > 1) {
        throw new BadInputException(
            "%s has several columns of vectors: %s. Choose one with --columns, as in --columns %s."
                .formatted(table, quoted(vectors), option(vectors.subList(0, 1))));
      }
      List<Column> unread =
          rest.stream()
              .filter(column -> column.idType().isPresent() && !isPartitionKey(column))
              .toList();
      if (ids.isEmpty() && !unread.isEmpty()) {
        notices.warn(
            "%s has its data in '%s' and no column named id, so its rows are numbered and %s not read. If one names the rows, add --id-column NAME."
                .formatted(
                    table,
                    vectors.get(0).name(),
                    quoted(unread) + (unread.size() == 1 ? " is" : " are")));
      }
      return new ColumnChoice(Projection.DataKind.VECTORS, ids, vectors, false);
    }

    private ColumnChoice numbers(List<Column> ids, List<Column> rest) {
      List<Column> keys = rest.stream().filter(this::isPartitionKey).toList();
      if (!keys.isEmpty()) {
        notices.warn(
            "%s is partitioned by %s, which is not read as data. To read it, name it in --columns."
                .formatted(table, quoted(keys)));
      }
      List<Column> data = rest.stream().filter(column -> !isPartitionKey(column)).toList();
      List<Column> others = data.stream().filter(column -> column.numberType().isEmpty()).toList();
      if (others.size() == data.size()) {
        List<Column> all = schema.columns();
        throw new BadInputException(
            "%s has no top-level column of numbers or of vectors to be the data%s. %s"
                .formatted(
                    table,
                    all.isEmpty()
                        ? ""
                        : ": "
                            + listed(
                                all,
                                column ->
                                    "'"
                                        + column.name()
                                        + "' holds "
                                        + (ids.contains(column) ? "the ids" : column.holds())),
                    all.size() > schema.topLevel()
                        ? "Name fields of a struct with --columns."
                        : "Write each row's numbers as one flat list, or as a column each."));
      }
      if (!others.isEmpty()) {
        throw notNumbers(others, !ids.isEmpty());
      }
      Set<Column> readAsData = Set.copyOf(data);
      advice()
          .aboutData(
              IntStream.range(0, schema.topLevel())
                  .filter(index -> readAsData.contains(column(index)))
                  .boxed()
                  .toList(),
              !ids.isEmpty())
          .ifPresent(notices::warn);
      return new ColumnChoice(Projection.DataKind.NUMBERS, ids, data, true);
    }

    private BadInputException notNumbers(List<Column> others, boolean hasIds) {
      Column first = others.get(0);
      String otherwise =
          advice().looksLikeEntries()
              ? "If each row is an entry, add --entries %s. Otherwise leave"
                  .formatted(advice().option(advice().entryCells()))
              : !hasIds && first.idType().isPresent()
                  ? "If it names the rows, add --id-column %s. Otherwise leave"
                      .formatted(option(List.of(first)))
                  : "Leave";
      return new BadInputException(
          "Column '%s' of %s holds %s, not numbers. %s it out with --drop-columns %s, or name the data with --columns."
              .formatted(first.name(), table, first.holds(), otherwise, option(others)));
    }

    private ColumnAdvice advice() {
      return new ColumnAdvice(table, schema.names().subList(0, schema.topLevel()));
    }

    /** Top-level columns, as an option takes them. */
    private String option(List<Column> columns) {
      return advice()
          .option(columns.stream().limit(MAX_LISTED).map(schema.columns()::indexOf).toList());
    }

    /** A column named id, or else pandas' index. */
    private Optional<Column> defaultId() {
      List<Column> possible =
          unassigned().filter(column -> !(column instanceof Column.Vectors)).toList();
      List<String> index = schema.index().names();
      OptionalInt named =
          new ColumnNames(table, possible.stream().map(Column::name).toList()).named("id");
      if (named.isPresent()) {
        return Optional.of(possible.get(named.getAsInt()));
      }
      List<Column> levels =
          possible.stream().filter(column -> index.contains(column.name())).toList();
      if (levels.size() > 1) {
        notices.warn(
            "%s has an index of several levels, %s, so its rows are numbered. To take one as the ids, add --id-column NAME."
                .formatted(table, quoted(levels)));
        return Optional.empty();
      }
      return levels.stream().findFirst();
    }

    private Stream<Column> unassigned() {
      return IntStream.range(0, schema.topLevel())
          .filter(index -> !roles.hasRole(index))
          .mapToObj(this::column);
    }

    private boolean isPartitionKey(Column column) {
      return partitionKeys.contains(column.name());
    }

    private Column id(int index) {
      Column column = column(index);
      if (column.idType().isEmpty()) {
        throw new BadInputException(
            "Column '%s' of %s holds %s, which cannot be ids. Name another."
                .formatted(column.name(), table, column.holds()));
      }
      return column;
    }

    private void requireNumbers(Column column, String remedy) {
      if (column.numberType().isEmpty()) {
        throw new BadInputException(
            "Column '%s' of %s holds %s. %s"
                .formatted(column.name(), table, column.holds(), remedy));
      }
    }

    private Column column(int index) {
      return schema.columns().get(index);
    }
  }

  private static String quoted(List<Column> columns) {
    return listed(columns, column -> "'" + column.name() + "'");
  }

  private static String listed(List<Column> columns, Function<Column, String> words) {
    return columns.stream().limit(MAX_LISTED).map(words).collect(Collectors.joining(", "))
        + (columns.size() > MAX_LISTED
            ? " and " + Quantities.number(columns.size() - MAX_LISTED) + " more"
            : "");
  }
}
