package io.evenkeel.formats.delimited;

import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.HeldNotices;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.Preview;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the titles, the header and the units at the top of a table from its data. A row is judged
 * by its cells of data, since an id may be any word. What is in doubt stays data, and so is either
 * read or refused.
 */
final class Preamble {
  private static final int MAX_ROWS = 32;

  private final List<RowProfile> rows;
  private final TableOptions options;
  private final Function<Preview.Line, String> place;
  private final Notices notices;

  /** That of the first row with numbers, which is all that is known before the header. */
  private final int width;

  private final @Nullable RowProfile header;
  private final ColumnRoles roles;
  private final List<Integer> dataCells;
  private int length;

  /** {@code place} names a line, as in "Line 1 of a.csv". */
  Preamble(
      String table,
      List<RowProfile> rows,
      TableOptions options,
      Function<Preview.Line, String> place,
      Notices notices,
      List<String> knownNames) {
    this.rows = rows;
    this.options = options;
    this.place = place;
    this.notices = notices;
    this.width = expectedWidth();
    Optional<RowProfile> named =
        options.header().orElse(true) && knownNames.isEmpty() ? namedHeader() : Optional.empty();
    this.roles =
        ColumnRoles.resolve(
            table, padded(named.map(this::names).orElse(knownNames)), options, new HeldNotices());
    this.dataCells =
        roles
            .entries()
            .map(entries -> entries.value().stream().boxed().toList())
            .orElseGet(() -> roles.dataOr(cell -> true));
    skipWhile(this::isComment);
    this.header = options.header().orElse(true) ? named.or(this::guessHeader).orElse(null) : null;
    if (header != null) {
      length = rows.indexOf(header) + 1;
      skipWhile(
          row -> (isComment(row) && (dataCells.contains(0) || row.cells != width)) || isUnits(row));
    } else if (options.header().isEmpty()) {
      skipWhile(row -> isComment(row) || isTitle(row));
    }
  }

  /** The rows that are not data. */
  List<RowProfile> rows() {
    return rows.subList(0, length);
  }

  List<RowProfile> data() {
    return rows.subList(length, rows.size());
  }

  Optional<RowProfile> header() {
    return Optional.ofNullable(header);
  }

  /** R leaves the cell above its row names out of the header. */
  boolean lacksFirstCell(RowProfile row) {
    int below = rows.indexOf(row) + 1;
    return below < rows.size()
        && row.cells == width - 1
        && (width > 2
            ? rows.get(below).firstIsQuoted || rows.get(below).kind(0) == CellKind.NAME
            : row.firstIsQuoted && rows.get(below).firstIsQuoted);
  }

  List<String> names(RowProfile row) {
    return lacksFirstCell(row)
        ? Stream.concat(Stream.of(""), row.texts().stream()).toList()
        : row.texts();
  }

  private int expectedWidth() {
    List<RowProfile> plain = rows.stream().filter(row -> !row.first.startsWith("#")).toList();
    // A detail such as "Exported,2024" may be narrower than the table below it.
    return (plain.isEmpty() ? rows : plain)
        .stream()
            .limit(2 * MAX_ROWS)
            .filter(row -> row.hasNumbers() && !row.isDetail())
            .findFirst()
            .or(
                () ->
                    plain.stream().filter(RowProfile::hasNumbers).reduce((earlier, later) -> later))
            .or(() -> rows.stream().reduce((earlier, later) -> later))
            .map(
                row ->
                    rows.stream()
                        .filter(other -> other.cells == row.cells)
                        .mapToInt(other -> Math.max(1, other.width))
                        .max()
                        .orElseThrow())
            .orElse(0);
  }

  /** Until the header is known, only the first column may be the index that '' names. */
  private List<String> padded(List<String> names) {
    return IntStream.range(0, Math.max(width, names.size()))
        .mapToObj(
            cell -> cell < names.size() ? names.get(cell) : cell == 0 ? "" : "column " + (cell + 1))
        .toList();
  }

  /** The first row that has a name from the options, if only titles stand above it. */
  private Optional<RowProfile> namedHeader() {
    boolean headerAbove = false;
    for (RowProfile row : rows.subList(0, Math.min(rows.size(), MAX_ROWS))) {
      if (row.hasAnyName(options.columns().names())
          && !(headerAbove && row.count(CellKind.NAME::equals) < 2)
          && (row.cells >= width - 1)) {
        return Optional.of(row);
      }
      if (!mayStandAboveHeader(row)) {
        break;
      }
      headerAbove |= row.width == width && !row.hasNumbers();
    }
    return Optional.empty();
  }

  private boolean mayStandAboveHeader(RowProfile row) {
    boolean full = row.count(kind -> kind != CellKind.EMPTY) >= width;
    return row.first.startsWith("#")
        || (!row.hasNumbers() && row.count(CellKind::isText) > 0)
        || (row.isDetail() && !full);
  }

  private Optional<RowProfile> guessHeader() {
    List<RowProfile> rest = data();
    if (rest.isEmpty()) {
      return Optional.empty();
    }
    if (dataCells.isEmpty()) {
      return Optional.of(rest.get(0))
          .filter(row -> options.header().isPresent() || ambiguous(row).namesIds(idCells()));
    }
    // Of equals, the first is taken, so that a row of faulty data below it stays data.
    Optional<RowProfile> words =
        rest.stream()
            .limit(MAX_ROWS)
            .takeWhile(row -> (mayStandAboveHeader(row) && !couldBeData(row)) || isPaddedTitle(row))
            .filter(this::namesColumns)
            .min(
                Comparator.comparing((RowProfile row) -> !fits(row))
                    .thenComparing(this::isProse)
                    .thenComparing(row -> -distinctNames(row)));
    if (words.isPresent()) {
      return words;
    }
    Optional<RowProfile> first =
        rest.stream()
            .dropWhile(
                row ->
                    width > 1
                        && row.width == 1
                        && row.kind(0) == CellKind.NAME
                        && !(options.header().isEmpty() && !dataCells.contains(0)))
            .findFirst();
    return first.filter(
        row -> options.header().isPresent() || ambiguous(row).numbersColumns(resemblesNextId(row)));
  }

  private AmbiguousHeader ambiguous(RowProfile row) {
    return new AmbiguousHeader(
        row, rows.subList(rows.indexOf(row) + 1, rows.size()), place.apply(row.line), notices);
  }

  private List<Integer> idCells() {
    return roles
        .entries()
        .map(entries -> List.of(entries.row(), entries.column()))
        .orElseGet(() -> roles.id().stream().boxed().toList());
  }

  /** A title such as "Sales by region, 2024" can have as many cells as the table. */
  private boolean isProse(RowProfile row) {
    return row.first.contains(" ")
        && row.line.text().contains(", ")
        && !row.firstIsQuoted
        && !rows.get(rows.size() - 1).line.text().contains(", ");
  }

  /** An index has no name, but counts as if it had one. */
  private long distinctNames(RowProfile row) {
    return row.texts().stream().filter(text -> !text.isEmpty()).distinct().count()
        + (row.first.isEmpty() ? 1 : 0);
  }

  /** With ids, "Sales,," could be a row, so it is a title only above a header. */
  private boolean isPaddedTitle(RowProfile row) {
    return row.width == 1 && width > 1 && row.kind(0).isText() && !resemblesNextId(row);
  }

  private boolean fits(RowProfile row) {
    return (row.width <= width && width <= row.cells) || lacksFirstCell(row);
  }

  private boolean namesColumns(RowProfile row) {
    if (row.hasNumbers()
        || isComment(row)
        || (row.width == 1 && width > 1 && !lacksFirstCell(row))) {
      return false;
    }
    if (row.first.equalsIgnoreCase("id") && !couldBeData(row)) {
      return true;
    }
    int shift = lacksFirstCell(row) ? 1 : 0;
    int start = shift + row.unnamedAtStart();
    int end = shift + Math.max(row.width, Math.min(row.cells, width));
    List<Integer> judged = dataCells.stream().filter(cell -> cell >= start && cell < end).toList();
    long names = judged.stream().filter(cell -> row.kind(cell - shift) == CellKind.NAME).count();
    List<String> texts = names(row);
    return 2 * names > judged.size()
        && !resemblesNextId(row)
        && (options.header().isPresent()
            || !isFailedRow(
                judged.stream().filter(cell -> cell < texts.size()).map(texts::get).toList()));
  }

  /** A program that fails to compute a row writes one word in every cell, or words that say so. */
  private static boolean isFailedRow(List<String> texts) {
    return (texts.size() > 1 && Set.copyOf(texts).size() == 1)
        || texts.stream().allMatch(CellKind::tellsOfFailure);
  }

  /** Whether its id differs only in its digits from the next row's, as u1 does from u2. */
  private boolean resemblesNextId(RowProfile row) {
    int cell = roles.entries().map(ColumnRoles.Entries::row).orElse(roles.id().orElse(-1));
    int next = rows.indexOf(row) + 1;
    if (cell < 0 || next == rows.size() || options.header().isPresent()) {
      return false;
    }
    String pattern = row.text(cell).replaceAll("\\d+", "0");
    return pattern.contains("0")
        && pattern.equals(rows.get(next).text(cell).replaceAll("\\d+", "0"));
  }

  private void skipWhile(Predicate<RowProfile> skipped) {
    while (length < rows.size() && skipped.test(rows.get(length))) {
      length++;
    }
  }

  private boolean couldBeData(RowProfile row) {
    return row.cells >= width && dataCells.stream().noneMatch(cell -> row.kind(cell).isText());
  }

  /** An id can begin with # too. */
  private boolean isComment(RowProfile row) {
    if (!row.first.startsWith("#")
        || row.firstIsQuoted
        || CellKind.isMissing(row.first)
        || CellKind.isPlaceholder(row.first)) {
      return false;
    }
    boolean spaced = row.first.equals("#") || row.first.startsWith("# ");
    return dataCells.isEmpty()
        ? spaced && !options.columns().idsOnly()
        : dataCells.contains(0) || (spaced && !couldBeData(row));
  }

  /** With no header below it, a lone word is a title only where no id could stand. */
  private boolean isTitle(RowProfile row) {
    boolean title =
        width > 1 && row.width == 1 && row.kind(0) == CellKind.NAME && dataCells.contains(0);
    if (title) {
      notices.warn(
          "%s, %s, is taken for a title.%s If it is data, add --no-header."
              .formatted(
                  place.apply(row.line),
                  row.line.quoted(),
                  width == 2 && row.cells == 1
                      ? " If it names one column with decimal commas, add --decimal , (a comma)."
                      : ""));
    }
    return title;
  }

  private boolean isUnits(RowProfile row) {
    List<String> texts = row.hasNumbers() ? List.of() : row.texts();
    List<String> filled =
        dataCells.stream()
            .filter(cell -> cell < texts.size())
            .map(texts::get)
            .filter(text -> !text.isEmpty() && !text.equals("-"))
            .toList();
    boolean units =
        !filled.isEmpty()
            && filled.stream().allMatch(CellKind::isUnit)
            && idCells().stream()
                .map(row::text)
                .allMatch(id -> id.matches("(?i)-?|units?") || CellKind.isUnit(id));
    if (units) {
      notices.warn(
          "%s, %s, is taken for the columns' units."
              .formatted(place.apply(row.line), row.line.quoted()));
    }
    return units;
  }
}
