package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.Preview;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The first rows of a table, cut into cells. */
final class TableSample {
  private static final int MAX_LINES = 200;
  private static final int MIN_LINES = 6;
  private static final int ENOUGH_BYTES = 1 << 16;
  private static final int MAX_SKIPPED_KEPT = 32;
  private static final List<Character> DELIMITERS = List.of('\1', '\t', ';', '|', ',', ' ');
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([^\\w\"])\"?[,;\\t]*");

  private final List<Preview.Line> lines = new ArrayList<>();
  private final List<Preview.Line> skipped = new ArrayList<>();
  private final List<RowProfile> rows = new ArrayList<>();
  private final boolean whole;
  private final char delimiter;

  TableSample(Preview.Line first, Preview rest, TableOptions options) throws IOException {
    Optional<Character> given = options.delimiter();
    Matcher hint = EXCEL_HINT.matcher(new String(first.bytes(), UTF_8));
    boolean hinted = hint.matches() && hint.group(1).charAt(0) < 0x80;
    long skippedLines = Math.max(options.skippedLines(), hinted ? first.number() : 0);
    Optional<Preview.Line> next = Optional.of(first);
    for (long bytes = 0; next.isPresent() && wantsMore(bytes); next = rest.next()) {
      Preview.Line line = next.get();
      if (line.file() != first.file() || line.number() > skippedLines) {
        lines.add(line);
        bytes += line.bytes().length;
      } else if (skipped.size() < MAX_SKIPPED_KEPT) {
        skipped.add(line);
      }
    }
    this.whole = next.isEmpty();
    this.delimiter = given.orElseGet(() -> hinted ? hint.group(1).charAt(0) : guess(options));
    sketch();
  }

  char delimiter() {
    return delimiter;
  }

  /** Those that are not blank. */
  List<RowProfile> rows() {
    return rows;
  }

  List<Preview.Line> lines() {
    return lines;
  }

  /** The first of those that the user, or Excel's {@code sep=}, ruled out. */
  List<Preview.Line> skipped() {
    return skipped;
  }

  /** Whether the table has no other lines. */
  boolean isWhole() {
    return whole;
  }

  private boolean wantsMore(long bytes) {
    return lines.size() < MIN_LINES || (lines.size() < MAX_LINES && bytes < ENOUGH_BYTES);
  }

  /** A header's cell can hold a line break, so such a row goes on in the next lines. */
  private void sketch() {
    for (int next = 0; next < lines.size(); ) {
      RowProfile row = new RowProfile(lines.get(next++), delimiter);
      RowProfile longer = row;
      int end = next;
      while (longer.unclosed && longer.isAllWords() && end < lines.size()) {
        longer = new RowProfile(joined(longer.line, lines.get(end++)), delimiter);
      }
      if (!longer.unclosed && longer.isAllWords()) {
        row = longer;
        next = end;
      }
      if (!row.isBlank()) {
        rows.add(row);
      }
    }
  }

  /** Judges by the lines that hold numbers, since a title can hold anything. */
  private char guess(TableOptions options) {
    List<Preview.Line> numeric = lines.stream().filter(TableSample::hasDigit).toList();
    List<String> evidence =
        (numeric.isEmpty() ? lines : numeric).stream().map(TableSample::outsideQuotes).toList();
    boolean decimalComma = options.decimalMark().equals(Optional.of(','));
    for (char candidate : DELIMITERS) {
      long count = evidence.stream().filter(line -> line.indexOf(candidate) >= 0).count();
      // In a single column, a comma that the user calls the decimal mark divides nothing.
      boolean possible = candidate != ',' || !decimalComma || hasQuotes();
      boolean inLast = count > 0 && evidence.get(evidence.size() - 1).indexOf(candidate) >= 0;
      if (possible && (2 * count > evidence.size() || (2 * count == evidence.size() && inLast))) {
        return candidate;
      }
    }
    return decimalComma && !hasQuotes() ? ';' : ',';
  }

  private boolean hasQuotes() {
    return !lines.isEmpty() && lines.get(lines.size() - 1).text().contains("\"");
  }

  private static boolean hasDigit(Preview.Line line) {
    return line.text().chars().anyMatch(c -> c >= '0' && c <= '9');
  }

  private static String outsideQuotes(Preview.Line line) {
    return new String(line.bytes(), ISO_8859_1)
        .replaceAll("\"[^\"]*+\"", "q")
        .replaceAll("^ ++|(?<! ) ++$", "");
  }

  private static Preview.Line joined(Preview.Line first, Preview.Line second) {
    byte[] bytes =
        ByteBuffer.allocate(first.bytes().length + 1 + second.bytes().length)
            .put(first.bytes())
            .put((byte) ' ')
            .put(second.bytes())
            .array();
    return new Preview.Line(bytes, first.file(), first.number(), first.offset());
  }
}
