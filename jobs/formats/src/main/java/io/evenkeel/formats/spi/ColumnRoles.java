package io.evenkeel.formats.spi;

import io.evenkeel.common.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the user's options make of one table's columns, which count from 0. Where they leave the ids
 * or the data open, the format's own defaults apply.
 *
 * @param id the column that {@code --id-column} names
 * @param data the columns that {@code --columns} names, in that order. Absent if it names none of
 *     this table's; present and empty for entries and for a list of ids, which read nothing else
 * @param dropped the columns that {@code --drop-columns} names
 * @param entries present if the table is a sparse matrix, an entry a line
 */
public record ColumnRoles(
    int width,
    OptionalInt id,
    Optional<List<Integer>> data,
    Set<Integer> dropped,
    Optional<Entries> entries) {

  /** The columns of {@code --entries}, which all differ. Without a value, each entry counts 1. */
  public record Entries(int row, int column, OptionalInt value) {}

  /**
   * Looks the options' names up in a table, exactly or else in any letter case. A name that the
   * table lacks is passed over, since it may be another input's: {@link SourceOpener} refuses one
   * that is in none.
   *
   * @param table how messages name it
   * @param names one for each column, and empty for a column that has none. For a file of several
   *     arrays, the names of those
   * @throws BadInputException if a name is ambiguous, or the options contradict each other
   */
  public static ColumnRoles resolve(
      String table, List<String> names, TableOptions options, Notices notices) {
    notices.columns(table, names);
    ColumnNames columns = new ColumnNames(table, names);
    TableOptions.Columns wanted = options.columns();
    Optional<Entries> entries = entries(columns, meantFor(columns, wanted));
    if (entries.isPresent()) {
      return new ColumnRoles(
          names.size(), OptionalInt.empty(), Optional.of(List.of()), Set.of(), entries);
    }
    OptionalInt id = id(columns, wanted.ids());
    if (wanted.idsOnly()) {
      int only = id.orElseGet(() -> columns.named("id").orElse(0));
      return new ColumnRoles(
          names.size(), OptionalInt.of(only), Optional.of(List.of()), Set.of(), entries);
    }
    List<Integer> data = columns.findAll(wanted.data());
    Set<Integer> dropped = Set.copyOf(columns.findAll(wanted.dropped()));
    for (int column : data) {
      if (dropped.contains(column) || id.equals(OptionalInt.of(column))) {
        throw new BadInputException(
            "Both --columns and %s name %s of %s. Take it out of one."
                .formatted(
                    dropped.contains(column) ? "--drop-columns" : "--id-column",
                    columns.describe(column),
                    table));
      }
    }
    return new ColumnRoles(
        names.size(), id, Optional.of(data).filter(chosen -> !chosen.isEmpty()), dropped, entries);
  }

  /** The chosen data, or else every column that is not the id, not dropped and passes the test. */
  public List<Integer> dataOr(IntPredicate byDefault) {
    return data.orElseGet(
        () ->
            IntStream.range(0, width)
                .filter(column -> !hasRole(column))
                .filter(byDefault)
                .boxed()
                .toList());
  }

  /** Whether an option makes a column the id, chosen data, or dropped. */
  public boolean hasRole(int column) {
    return id.orElse(-1) == column
        || dropped.contains(column)
        || data.orElse(List.of()).contains(column);
  }

  private static OptionalInt id(ColumnNames columns, List<String> wanted) {
    int[] found =
        wanted.stream().flatMapToInt(name -> columns.findId(name).stream()).distinct().toArray();
    if (found.length > 1) {
      throw new BadInputException(
          "--id-column names both %s and %s of %s, but a table has one column of ids. To leave the other out, name it with --drop-columns."
              .formatted(columns.describe(found[0]), columns.describe(found[1]), columns.table()));
    }
    return IntStream.of(found).findFirst();
  }

  /** Numbers would fit any table, so they pass over one whose id or data is chosen by name. */
  private static List<List<String>> meantFor(ColumnNames columns, TableOptions.Columns wanted) {
    List<String> names = wanted.names();
    boolean chosen =
        Stream.concat(wanted.ids().stream(), wanted.data().stream())
            .anyMatch(name -> names.contains(name) && columns.named(name).isPresent());
    return wanted.entries().stream()
        .filter(list -> !chosen || list.stream().anyMatch(names::contains))
        .toList();
  }

  /** The first of the user's lists that the table has all of. */
  private static Optional<Entries> entries(ColumnNames columns, List<List<String>> lists) {
    for (List<String> list : lists) {
      if (list.stream().allMatch(name -> columns.find(name).isPresent())) {
        List<Integer> found = columns.findAll(list);
        if (found.size() < list.size()) {
          throw new BadInputException(
              "--entries %s names a column of %s twice. Name different columns."
                  .formatted(String.join(",", list), columns.table()));
        }
        return Optional.of(
            new Entries(
                found.get(0),
                found.get(1),
                found.stream().skip(2).mapToInt(Integer::intValue).findFirst()));
      }
    }
    for (List<String> list : lists) {
      if (columns.findAll(list.subList(0, 2)).size() == 2) {
        throw new BadInputException(
            "There is no column '%s' in %s, for --entries. %s"
                .formatted(list.get(2), columns.table(), columns.list()));
      }
    }
    return Optional.empty();
  }
}
