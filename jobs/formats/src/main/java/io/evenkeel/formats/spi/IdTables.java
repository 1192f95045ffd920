package io.evenkeel.formats.spi;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.input.InputFiles;
import io.evenkeel.formats.spi.TableOptions.Columns;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Opens the tables of {@code --exclude} and {@code --only}, whose columns go by position. Integer
 * ids are easily found in the wrong column, so the names are checked for signs of that: a table
 * that is partitioned by its user, or that pandas has indexed by it, begins with other columns.
 *
 * @param options whatever they say of columns is ignored
 */
public record IdTables(FileSystems fileSystems, TableOptions options, Notices notices) {
  private static final Predicate<String> QUERY = words("(user|customer|query)([-_ ]?id)?");
  private static final Predicate<String> MATCH = words("(item|product|movie|match|doc)([-_ ]?id)?");
  private static final Predicate<String> VALUE = words("rating|stars|score|value|weight|count");

  /** The first two columns after any unnamed index, or a sparse matrix. */
  public Source pairs(URI path) throws IOException {
    Table table = open(path, Columns.PAIRS);
    int first = table.unnamedAtStart(2);
    if (first > 0) {
      table = open(path, Columns.pairs(first));
    }
    table.notices().passTo(notices);
    if (table.source().contents().entriesHaveIds()) {
      checkPair(table, first);
    }
    return table.source();
  }

  /** The two columns that the user has named. */
  public Source pairs(URI path, List<String> names) throws IOException {
    if (names.size() != 2 || names.get(0).equalsIgnoreCase(names.get(1))) {
      throw new BadInputException(
          "--exclude-columns cannot be '%s': expected QUERY,CORPUS."
              .formatted(String.join(",", names)));
    }
    Columns columns = new Columns(List.of(), List.of(), List.of(), List.of(names), false);
    HeldNotices held = new HeldNotices();
    try {
      Source source = FileFormats.open(fileSystems, path, options.with(columns), held);
      if (source.contents().entriesHaveIds()) {
        held.passTo(notices);
        return source;
      }
    } catch (BadInputException e) {
      // A table that lacks the columns is read as a matrix, whose faults are beside the point.
      throw held.columns().flatMap(all -> absent(names, all)).orElse(e);
    }
    throw held.columns()
        .flatMap(all -> absent(names, all))
        .orElseGet(
            () ->
                new BadInputException(
                    FileSystems.display(path)
                        + " has no columns to choose from. Leave --exclude-columns out."));
  }

  /** The column named id, or else the first after any unnamed index. */
  public Source ids(URI path) throws IOException {
    Table table = open(path, Columns.IDS);
    boolean hasId = table.names().stream().anyMatch("id"::equalsIgnoreCase);
    int first = table.unnamedAtStart(1);
    if (first > 0 && !hasId) {
      List<String> number = List.of(Integer.toString(first + 1));
      table = open(path, new Columns(number, List.of(), List.of(), List.of(), true));
    }
    table.notices().passTo(notices);
    if (!hasId && !table.names().isEmpty()) {
      checkIds(table, table.names().get(first));
    }
    return table.source();
  }

  private void checkPair(Table table, int first) {
    List<String> pair = table.names().subList(first, first + 2);
    if (QUERY.test(pair.get(0)) && MATCH.test(pair.get(1))) {
      return;
    }
    String remedy =
        "name the query's and the corpus's with --exclude-columns QUERY,CORPUS. " + table.list();
    boolean namesIds = pair.stream().allMatch(ColumnAdvice::namesAxis);
    Optional<String> key = table.partitionKeys().filter(QUERY.or(MATCH)).findFirst();
    if (key.isPresent() && !namesIds) {
      throw table.partitionedBy(key.get(), " If other columns hold the pairs, " + remedy);
    }
    String doubt =
        "The first two columns of %s, '%s' and '%s', may not be a query's id and a corpus id. To settle it, %s"
            .formatted(table.source().name(), pair.get(0), pair.get(1), remedy);
    if (pair.stream().anyMatch(VALUE)) {
      throw new BadInputException(doubt);
    }
    boolean swapped = QUERY.test(pair.get(1)) && !QUERY.test(pair.get(0));
    if (swapped || key.isPresent() || table.hasIdsBeside(pair)) {
      notices.warn(doubt);
    }
  }

  private void checkIds(Table table, String name) {
    if (ColumnAdvice.namesAxis(name)) {
      return;
    }
    Optional<String> key = table.partitionKeys().filter(MATCH.or(words("id"))).findFirst();
    if (key.isPresent()) {
      throw table.partitionedBy(key.get(), "");
    }
    if (table.hasIdsBeside(List.of(name))) {
      notices.warn(
          "The ids of %s are taken to be its first column, '%s'. If they are another, write them alone or in a column named id. %s"
              .formatted(table.source().name(), name, table.list()));
    }
  }

  private Table open(URI path, Columns columns) throws IOException {
    HeldNotices held = new HeldNotices();
    try {
      return new Table(FileFormats.open(fileSystems, path, options.with(columns), held), held);
    } catch (BadInputException e) {
      held.passTo(notices);
      throw e;
    }
  }

  private static Optional<BadInputException> absent(List<String> wanted, ColumnNames columns) {
    return wanted.stream()
        .filter(name -> columns.find(name).isEmpty())
        .findFirst()
        .map(
            name ->
                new BadInputException(
                    "There is no column '%s' in %s, for --exclude-columns. %s"
                        .formatted(name, columns.table(), columns.list())));
  }

  private static Predicate<String> words(String pattern) {
    return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).asMatchPredicate();
  }

  private record Table(Source source, HeldNotices notices) {
    List<String> names() {
      return notices.columns().map(ColumnNames::names).orElse(List.of());
    }

    String list() {
      return new ColumnNames(source.name(), names()).list();
    }

    /** The columns of an index that pandas or R wrote, if so many others follow. */
    int unnamedAtStart(int following) {
      int count = (int) names().stream().takeWhile(String::isEmpty).count();
      return count + following <= names().size() ? count : 0;
    }

    boolean hasIdsBeside(List<String> chosen) {
      return names().stream()
          .anyMatch(name -> !chosen.contains(name) && ColumnAdvice.namesAxis(name));
    }

    /** Those that the files do not store as well. */
    Stream<String> partitionKeys() {
      return InputFiles.partitionKeys(source.pinned().get(0)).stream()
          .filter(key -> !names().contains(key));
    }

    BadInputException partitionedBy(String key, String otherwise) {
      return new BadInputException(
          "%s is partitioned by '%s', and partition keys are not read. Write the table with that as a column.%s"
              .formatted(source.name(), key, otherwise));
    }
  }
}
