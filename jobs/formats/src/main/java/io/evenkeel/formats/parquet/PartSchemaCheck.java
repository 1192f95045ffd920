package io.evenkeel.formats.parquet;

import io.evenkeel.formats.input.InputFiles;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.Input;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Refuses a part whose columns are unlike those that were chosen in a table's first part. */
final class PartSchemaCheck {
  private final Input input;
  private final TableSchema first;
  private final ColumnChoice choice;

  PartSchemaCheck(Input input, TableSchema first, ColumnChoice choice) {
    this.input = input;
    this.first = first;
    this.choice = choice;
  }

  /** Any number of threads may call it at once. */
  void check(PinnedFile part, TableSchema schema) throws ParquetException {
    List<Column> ids = schema.find(choice.idNames());
    List<Column> data = schema.find(choice.dataNames());
    checkAlike(ids, choice.ids(), column -> column.idType().isPresent());
    checkAlike(
        data,
        choice.data(),
        column -> column.numberType().isPresent() ? NumberType.class : column.holds());
    if (choice.takesAll() && !schema.names().equals(first.names())) {
      checkNoOthers(
          part, schema, Stream.concat(ids.stream(), data.stream()).collect(Collectors.toSet()));
    }
  }

  private static void checkAlike(
      List<Column> found, List<Column> first, Function<Column, Object> sort)
      throws ParquetException {
    for (int i = 0; i < found.size(); i++) {
      if (!sort.apply(found.get(i)).equals(sort.apply(first.get(i)))) {
        throw new ParquetException(
            "column '%s' holds %s, but in the first part it holds %s. Write the parts alike, or move this one away."
                .formatted(found.get(i).name(), found.get(i).holds(), first.get(i).holds()));
      }
    }
  }

  /** A column that was added to a table later would otherwise be left out unnoticed. */
  private synchronized void checkNoOthers(PinnedFile part, TableSchema schema, Set<Column> read)
      throws ParquetException {
    ColumnRoles roles =
        ColumnRoles.resolve(input.name(), schema.names(), input.options(), input.notices());
    for (int index = 0; index < schema.topLevel(); index++) {
      String name = schema.columns().get(index).name();
      if (!read.contains(schema.columns().get(index))
          && !roles.dropped().contains(index)
          && !schema.index().names().contains(name)
          && !InputFiles.partitionKeys(part).contains(name)) {
        throw new ParquetException(
            "it has a column '%s', which the first part lacks. Add --drop-columns %s, or move this part away."
                .formatted(name, name));
      }
    }
  }
}
