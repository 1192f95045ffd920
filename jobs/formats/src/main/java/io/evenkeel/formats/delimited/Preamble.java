package io.evenkeel.formats.delimited;

import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.Preview;
import java.util.List;
import java.util.function.Predicate;

/** Tells the titles and headers at the top of a table from its data. */
final class Preamble {
  private static final int MAX_ROWS = 32;

  private final List<RowProfile> rows;
  private final TableOptions options;
  private final Preview preview;
  private final Notices notices;
  private int length;

  Preamble(List<RowProfile> rows, TableOptions options, Preview preview, Notices notices) {
    this.rows = rows;
    this.options = options;
    this.preview = preview;
    this.notices = notices;
    skipWhile(this::isComment);
    if (options.header().orElse(true)) {
      skipWords();
      if (length < rows.size() && isHeaderWithNumbers(rows.get(length))) {
        length++;
      }
    }
  }

  List<RowProfile> data() {
    return rows.subList(length, rows.size());
  }

  /** The rows above the data that may name its columns. */
  List<RowProfile> headers() {
    boolean oneColumn = length < rows.size() && !rows.get(length).couldNameColumns();
    List<RowProfile> above =
        rows.subList(0, length).stream().filter(row -> !isComment(row)).toList();
    List<RowProfile> wide = above.stream().filter(RowProfile::couldNameColumns).toList();
    return wide.isEmpty() && (oneColumn || length == rows.size()) ? above : wide;
  }

  private void skipWords() {
    int start = length;
    for (int i = start; i < Math.min(rows.size(), MAX_ROWS); i++) {
      RowProfile row = rows.get(i);
      if (row.isAllWords() && row.filled > 2) {
        length = i + 1;
      } else if (!row.isAllWords() && !row.isDetail()) {
        break;
      }
    }
    skipWhile(row -> row.isAllWords() || isComment(row));
    // With no numbers in sight, the words are taken for faulty data below one header.
    if (length - start > 1 && (length == rows.size() || length == MAX_ROWS)) {
      boolean titled =
          !rows.get(start).couldNameColumns() && rows.get(start + 1).couldNameColumns();
      length = start + (titled ? 2 : 1);
    }
  }

  private void skipWhile(Predicate<RowProfile> skipped) {
    while (length < Math.min(rows.size(), MAX_ROWS) && skipped.test(rows.get(length))) {
      length++;
    }
  }

  /** An id can begin with # too. */
  private boolean isComment(RowProfile row) {
    return row.isComment()
        && (options.columns().ids().isEmpty()
            || row.first.equals("#")
            || row.first.startsWith("# "));
  }

  private boolean isHeaderWithNumbers(RowProfile row) {
    if (!headers().isEmpty()) {
      return false;
    }
    if (options.header().isPresent() || namesIdColumn(row)) {
      return true;
    }
    List<RowProfile> below = rows.subList(length + 1, rows.size());
    if (row.unnamedAtStart > 0 || row.first.equalsIgnoreCase("id")) {
      return row.countsFromZeroAfterFirst() || beginsWithIndex(below);
    }
    return row.countsFromZero() && !below.isEmpty() && isPandasHeader(row, below);
  }

  private boolean namesIdColumn(RowProfile row) {
    return options.columns().ids().stream()
        .anyMatch(name -> !name.matches("\\d+") && row.indexOf(name::equals) >= 0);
  }

  private static boolean beginsWithIndex(List<RowProfile> rows) {
    return (!rows.isEmpty() && rows.get(0).beginsWithWord())
        || (rows.size() > 1 && rows.get(0).first.equals("0") && rows.get(1).first.equals("1"));
  }

  /** Pandas writes 0,1,2 above a frame of floats, but gives each float a point. */
  private boolean isPandasHeader(RowProfile row, List<RowProfile> below) {
    String what =
        "Line %s of %s is %s"
            .formatted(row.line.number(), preview.nameOf(row.line), row.line.quoted());
    boolean repeated =
        below.stream().anyMatch(other -> other.line.offset() == 0 && other.countsFromZero());
    if (!repeated && below.stream().anyMatch(RowProfile::hasIntegers)) {
      if (row.width > 1) {
        notices.warn(what + " and is read as data. If it numbers the columns, add --header.");
      }
      return false;
    }
    if (row.width < 3) {
      throw preview.fault(
          row.line,
          0,
          row.line.quoted()
              + " could be data, or the numbers that pandas gives to columns. Add --no-header or"
              + " --header.");
    }
    notices.warn(what + ", as pandas numbers columns. If it is data, add --no-header.");
    return true;
  }
}
