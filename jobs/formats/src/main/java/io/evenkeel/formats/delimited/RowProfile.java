package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.formats.spi.TableOptions.Quote;
import io.evenkeel.formats.text.Preview;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The kinds of a sampled row's cells: enough to tell titles and headers from data. */
final class RowProfile {
  private static final Pattern UNNAMED = Pattern.compile("(Unnamed: \\d+(\\.\\d+)?)?");

  /** Its first line and its last, which differ if a quoted cell holds a line break. */
  final Preview.Line line;

  final Preview.Line lastLine;

  /** The way of quoting in which it reads best. */
  final Quote quote;

  final String first;
  final boolean firstIsQuoted;

  /** All its cells, and those up to the last that is not empty. */
  final int cells;

  final int width;

  private final Dialect dialect;
  private final byte[] bytes;
  private final List<CellKind> kinds = new ArrayList<>();

  private RowProfile(Preview.Line line, Preview.Line lastLine, byte[] bytes, Dialect dialect) {
    this.line = line;
    this.lastLine = lastLine;
    this.bytes = bytes;
    this.dialect = dialect;
    this.quote = Quoting.best(bytes, dialect).quote();
    CellScanner cell = scanner();
    cell.next();
    this.firstIsQuoted = cell.isQuoted();
    this.first = cell.trim().text();
    int lastFilled = 0;
    do {
      kinds.add(CellKind.of(cell.trim().text()));
      lastFilled = cell.isEmpty() ? lastFilled : kinds.size();
    } while (cell.next());
    this.cells = kinds.size();
    this.width = lastFilled;
  }

  /** The rows of some lines, less those of bare delimiters, as a spreadsheet saves a blank line. */
  static List<RowProfile> of(List<Preview.Line> lines, Dialect dialect) {
    List<RowProfile> rows = new ArrayList<>();
    for (int next = 0; next < lines.size(); ) {
      Preview.Line line = lines.get(next++);
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      joined.writeBytes(line.bytes());
      Quoting quoting = Quoting.best(line.bytes(), dialect);
      int end = next;
      while (quoting.isOpen() && end < lines.size()) {
        Preview.Line more = lines.get(end++);
        joined.write('\n');
        joined.writeBytes(more.bytes());
        quoting = more.contains('"') ? Quoting.best(joined.toByteArray(), dialect) : quoting;
      }
      // A quote that never closes well is left for the parser to name.
      boolean spans = end > next && !quoting.isOpen() && !quoting.hasStrayQuote();
      next = spans ? end : next;
      RowProfile row =
          new RowProfile(
              line, lines.get(next - 1), spans ? joined.toByteArray() : line.bytes(), dialect);
      if (row.width > 0 || row.cells == 1) {
        rows.add(row);
      }
    }
    return rows;
  }

  /** A cell that the row lacks is empty. */
  CellKind kind(int cell) {
    return cell < cells ? kinds.get(cell) : CellKind.EMPTY;
  }

  int count(Predicate<CellKind> test) {
    return (int) kinds.stream().filter(test).count();
  }

  boolean hasNumbers() {
    return kinds.stream().anyMatch(CellKind::hasNumbers);
  }

  /** Among numbers, a name must match exactly, since the row may well be data. */
  boolean hasAnyName(List<String> names) {
    return !names.isEmpty()
        && texts().stream()
            .anyMatch(
                text ->
                    names.stream().anyMatch(hasNumbers() ? text::equals : text::equalsIgnoreCase));
  }

  /** Whether it is like "Exported on,2024". */
  boolean isDetail() {
    return count(kind -> kind != CellKind.EMPTY) <= 2 && kind(0) == CellKind.NAME;
  }

  /** Made anew each time, since the texts of a wide sample would fill the heap. */
  List<String> texts() {
    return scanner().texts();
  }

  String text(int index) {
    CellScanner cell = scanner();
    for (int i = 0; i <= index; i++) {
      if (!cell.next()) {
        return "";
      }
    }
    return cell.trim().text();
  }

  /** Whether a quoted cell that is not empty passes the test, as it is written. */
  boolean hasQuotedCell(Predicate<String> test) {
    for (CellScanner cell = scanner(); cell.next(); ) {
      if (cell.isQuoted()
          && !cell.isEmpty()
          && test.test(new String(bytes, cell.from(), cell.to() - cell.from(), ISO_8859_1))) {
        return true;
      }
    }
    return false;
  }

  /** The cells before the first that has a name. */
  int unnamedAtStart() {
    return (int) texts().stream().takeWhile(UNNAMED.asMatchPredicate()).count();
  }

  /** Whether its cells from this one on are 0, 1, 2 and so on, as pandas names columns. */
  boolean countsFromZeroAt(int start) {
    List<String> texts = texts();
    return width > start
        && IntStream.range(start, width)
            .allMatch(i -> texts.get(i).equals(Integer.toString(i - start)));
  }

  /** Whether its cells after the first are ascending years. */
  boolean listsYears() {
    List<String> years = texts().subList(1, Math.max(1, width));
    return years.size() > 1
        && years.stream().allMatch(text -> text.matches("(1[89]|20)\\d\\d"))
        && years.equals(years.stream().distinct().sorted().toList());
  }

  private CellScanner scanner() {
    return new CellScanner(dialect, quote).reset(bytes, 0, bytes.length);
  }

  /** How some bytes read in one way of quoting. */
  private record Quoting(Quote quote, boolean isOpen, boolean hasStrayQuote) {
    static Quoting best(byte[] bytes, Dialect dialect) {
      Quoting preferred = of(bytes, dialect, dialect.quote());
      if (!preferred.hasStrayQuote || dialect.quoteBasis() == Dialect.Basis.GIVEN) {
        return preferred;
      }
      Quoting other =
          of(bytes, dialect, dialect.quote() == Quote.DOUBLE ? Quote.BACKSLASH : Quote.DOUBLE);
      return !other.hasStrayQuote || (other.isOpen && !preferred.isOpen) ? other : preferred;
    }

    private static Quoting of(byte[] bytes, Dialect dialect, Quote quote) {
      CellScanner cell = new CellScanner(dialect, quote).reset(bytes, 0, bytes.length);
      boolean open = false;
      while (cell.next()) {
        open = cell.isUnclosed();
      }
      return new Quoting(quote, open, cell.sawStrayQuote());
    }
  }
}
