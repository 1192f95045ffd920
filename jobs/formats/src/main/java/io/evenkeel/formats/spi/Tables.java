package io.evenkeel.formats.spi;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Opens the inputs of one command, which share its {@link TableOptions}. */
public final class Tables {
  private Tables() {}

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
    String inputs = opened.values().stream().map(Source::name).collect(Collectors.joining(" or "));
    TableOptions.Columns columns = options.columns();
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
    return paths.stream().map(opened::get).toList();
  }

  private static void checkFound(
      String option, List<String> names, List<ColumnNames> tables, String inputs) {
    for (String name : names) {
      if (tables.stream().allMatch(table -> table.findId(name).isEmpty())) {
        throw new BadInputException(
            "There is no column '%s' in %s. %s takes a name from a table's header, or a column's number counting from 1.%s"
                .formatted(name, inputs, option, list(tables)));
      }
    }
  }

  private static String list(List<ColumnNames> tables) {
    return tables.stream()
        .map(table -> " " + table.list())
        .distinct()
        .collect(Collectors.joining());
  }
}
