package io.evenkeel.formats.delimited;

import io.evenkeel.formats.text.Preview;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What kinds of cell a line has: enough to tell titles and headers from data. */
final class RowProfile {
  private static final Pattern NUMERIC =
      Pattern.compile("[-+\\u2212]?[.,]?\\d[\\d.,'\\u00a0\\u202f]*+([eE][-+]?\\d+)?");
  private static final Pattern MISSING =
      Pattern.compile("(?i)n/?a|<na>|null|none|\\\\N|[-?*.]++|#(n/a|[a-z/0]++[!?])");
  private static final Pattern SPECIAL = Pattern.compile("(?i)[-+]?(nan|inf|infinity)");
  private static final Pattern UNNAMED = Pattern.compile("(Unnamed: \\d+(\\.\\d+)?)?");
  private static final Pattern GROUPED_BY_COMMA = Pattern.compile("[-+]?[1-9]\\d{0,2},\\d{3}");

  final Preview.Line line;
  private final char delimiter;

  /** All its cells, those up to the last that is not empty, and those that are not empty. */
  int cells;

  int width;
  int filled;

  int unnamedAtStart;
  String first = "";
  boolean firstIsQuoted;
  boolean unclosed;
  private int numbers;
  private int integers;
  private int words;
  private boolean countsFromFirst = true;
  private boolean countsFromSecond = true;

  RowProfile(Preview.Line line, char delimiter) {
    this.line = line;
    this.delimiter = delimiter;
    for (CellScanner cell = cells(); cell.next(); cells++) {
      add(cell.trim().text());
      firstIsQuoted |= cells == 0 && cell.isQuoted();
      unclosed = cell.isUnclosed();
    }
  }

  static boolean meansMissing(String cell) {
    return MISSING.matcher(cell).matches();
  }

  /** Whether a cell is a number that has this decimal mark and no other. */
  static boolean hasMark(String cell, char mark) {
    return cell.indexOf(mark) >= 0
        && cell.chars().filter(c -> c == '.' || c == ',').count() == 1
        && NUMERIC.matcher(cell).matches();
  }

  /** Such as 1,234. */
  static boolean mayHaveThousandsComma(String cell) {
    return GROUPED_BY_COMMA.matcher(cell).matches();
  }

  /** A row of bare delimiters, which is how a spreadsheet saves a blank line. */
  boolean isBlank() {
    return filled == 0 && cells > 1;
  }

  boolean isComment() {
    return first.startsWith("#") && !meansMissing(first) && !firstIsQuoted;
  }

  boolean isAllWords() {
    return words > 0 && numbers == 0;
  }

  /** Such as "Exported on,2024" above a header. */
  boolean isDetail() {
    return filled <= 2 && beginsWithWord();
  }

  /** Whether it has more than the one cell that a title has. */
  boolean couldNameColumns() {
    return width > 1;
  }

  boolean beginsWithWord() {
    return isWord(first);
  }

  /** 0, 1, 2 and so on: the names that pandas gives to columns that have none. */
  boolean countsFromZero() {
    return countsFromFirst && filled == width && width > 0;
  }

  boolean countsFromZeroAfterFirst() {
    return countsFromSecond && width > 1 && numbers >= width - 1;
  }

  boolean hasIntegers() {
    return integers > 0;
  }

  /** The index of the first cell with such a text, or -1. */
  int indexOf(Predicate<String> wanted) {
    CellScanner cell = cells();
    for (int index = 0; index < width && cell.next(); index++) {
      if (wanted.test(cell.trim().text())) {
        return index;
      }
    }
    return -1;
  }

  /** Its cells, up to a few hundred, which is evidence enough. */
  List<String> someCells() {
    List<String> texts = new ArrayList<>();
    for (CellScanner cell = cells(); texts.size() < 500 && cell.next(); ) {
      texts.add(cell.trim().text());
    }
    return texts;
  }

  private CellScanner cells() {
    return new CellScanner(delimiter).reset(line.bytes(), 0, line.bytes().length);
  }

  private void add(String cell) {
    if (cells == 0) {
      first = cell;
    }
    if (unnamedAtStart == cells && UNNAMED.matcher(cell).matches()) {
      unnamedAtStart++;
    }
    if (cell.isEmpty()) {
      return;
    }
    filled++;
    width = cells + 1;
    countsFromFirst = countsFromFirst && cell.equals(Integer.toString(cells));
    countsFromSecond = countsFromSecond && (cells == 0 || cell.equals(Integer.toString(cells - 1)));
    if (NUMERIC.matcher(cell).matches()) {
      numbers++;
      integers += cell.chars().anyMatch(c -> ".,eE".indexOf(c) >= 0) ? 0 : 1;
    } else if (isWord(cell)) {
      words++;
    }
  }

  private static boolean isWord(String cell) {
    return !cell.isEmpty()
        && !NUMERIC.matcher(cell).matches()
        && !meansMissing(cell)
        && !SPECIAL.matcher(cell).matches();
  }
}
