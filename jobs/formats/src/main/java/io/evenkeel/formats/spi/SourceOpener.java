package io.evenkeel.formats.spi;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Opens the inputs of one command, which share its {@link TableOptions}. */
public final class SourceOpener {
  private SourceOpener() {}

  /**
   * A source for each path. A file that is named twice is opened once.
   *
   * @throws BadInputException if an option names a column that is in no input
   */
  public static List<Source> open(
      FileSystems fileSystems, List<URI> paths, TableOptions options, Notices notices)
      throws IOException {
    List<ColumnNames> tables = new ArrayList<>();
    Notices recording =
        new Notices() {
          @Override
          public void say(String message) {
            notices.say(message);
          }

          @Override
          public void warn(String message) {
            notices.warn(message);
          }

          @Override
          public void columns(String table, List<String> names) {
            tables.add(new ColumnNames(table, names));
          }
        };
    Map<URI, Source> opened = new LinkedHashMap<>();
    for (URI path : paths) {
      if (!opened.containsKey(path)) {
        opened.put(path, FileFormats.open(fileSystems, path, options, recording));
      }
    }
    checkNames(options.columns(), tables, opened.values());
    checkEntries(options.columns(), opened.values(), notices);
    return paths.stream().map(opened::get).toList();
  }

  private static void checkNames(
      TableOptions.Columns columns, List<ColumnNames> tables, Collection<Source> inputs) {
    checkFound("--id-column", columns.ids(), tables, inputs);
    checkFound("--columns", columns.data(), tables, inputs);
    checkFound("--drop-columns", columns.dropped(), tables, inputs);
    for (List<String> entries : columns.entries()) {
      checkFound("--entries", entries, tables, inputs);
      if (tables.stream().noneMatch(table -> table.findAll(entries).size() == entries.size())) {
        throw new BadInputException(
            "No one input has all the columns of --entries %s.%s"
                .formatted(String.join(",", entries), list(tables)));
      }
    }
  }

  /**
   * A table is read either as entries or by the other options, so one of them may have no effect.
   */
  private static void checkEntries(
      TableOptions.Columns columns, Collection<Source> inputs, Notices notices) {
    long tables = inputs.stream().filter(input -> input.contents().entriesHaveIds()).count();
    if (tables == 0 && !columns.entries().isEmpty()) {
      throw new BadInputException(
          "No input is read with --entries. It takes the columns of a table, and their numbers"
              + " apply only where --id-column and --columns name none.");
    }
    if (tables == inputs.size() && !(columns.ids().isEmpty() && columns.data().isEmpty())) {
      notices.warn(
          "--id-column and --columns do not apply to a table of entries. To give the entries"
              + " values, name three columns: --entries ROW,COLUMN,VALUE.");
    }
  }

  private static void checkFound(
      String option, List<String> names, List<ColumnNames> tables, Collection<Source> inputs) {
    for (String name : names) {
      if (tables.stream().allMatch(table -> table.findId(name).isEmpty())) {
        throw new BadInputException(describeAbsent(option, name, tables, inputs));
      }
    }
  }

  private static String describeAbsent(
      String option, String name, List<ColumnNames> tables, Collection<Source> inputs) {
    String all = inputs.stream().map(Source::name).collect(Collectors.joining(" or "));
    if (tables.isEmpty()) {
      return "%s names '%s', but there are no columns to choose from in %s. Leave it out; --id-file gives a bare matrix its ids."
          .formatted(option, name, all);
    }
    for (Source input : inputs) {
      if (isPartitionKey(name, input)) {
        return "%s names '%s', which %s is partitioned by. Partition keys are not read: leave it out, or write the table with that as a column."
            .formatted(option, name, input.name());
      }
    }
    return "There is no column '%s' in %s. %s takes a name from a table's header, or a column's number counting from 1.%s"
        .formatted(name, all, option, list(tables));
  }

  private static boolean isPartitionKey(String name, Source input) {
    String step = ("/" + name + "=").toLowerCase(Locale.ROOT);
    return input.pinned().stream()
        .anyMatch(file -> file.path().getPath().toLowerCase(Locale.ROOT).contains(step));
  }

  private static String list(List<ColumnNames> tables) {
    return tables.stream()
        .map(table -> " " + table.list())
        .distinct()
        .collect(Collectors.joining());
  }
}
