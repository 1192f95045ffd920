package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.formats.text.Preview;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The first lines of a table that are not blank.
 *
 * @param skipped the first of those that the user, or Excel's {@code sep=}, ruled out
 * @param isWhole whether the table has no other lines
 * @param declaredDelimiter what Excel's {@code sep=} names
 */
record TableSample(
    List<Preview.Line> skipped,
    List<Preview.Line> lines,
    boolean isWhole,
    Optional<Character> declaredDelimiter) {
  private static final int MAX_LINES = 200;
  private static final int MIN_LINES = 6;
  private static final int ENOUGH_BYTES = 1 << 16;
  private static final int MAX_SKIPPED_KEPT = 32;
  private static final Pattern EXCEL_HINT =
      Pattern.compile("(?i)\"?sep=([\\p{ASCII}&&[^\\w\"]])\"?[,;\\t]*");

  static TableSample read(Preview preview, long linesToSkip) throws IOException {
    Preview.Line first = preview.first();
    Matcher hint = EXCEL_HINT.matcher(new String(first.bytes(), UTF_8));
    Optional<Character> declared =
        hint.matches() ? Optional.of(hint.group(1).charAt(0)) : Optional.empty();
    long lastSkipped = Math.max(linesToSkip, declared.isPresent() ? first.number() : 0);
    List<Preview.Line> skipped = new ArrayList<>();
    List<Preview.Line> lines = new ArrayList<>();
    Optional<Preview.Line> next = Optional.of(first);
    boolean withinQuotes = false;
    for (long bytes = 0;
        next.isPresent() && wantsMore(lines.size(), bytes, withinQuotes);
        next = preview.next()) {
      Preview.Line line = next.get();
      if (line.file() != first.file() || line.number() > lastSkipped) {
        lines.add(line);
        bytes += line.bytes().length;
        withinQuotes ^= hasOddQuotes(line.bytes());
      } else if (skipped.size() < MAX_SKIPPED_KEPT) {
        skipped.add(line);
      }
    }
    return new TableSample(skipped, lines, next.isEmpty(), declared);
  }

  /** The same, as {@code --skip-rows} would leave it if it reached as far as this line. */
  TableSample skippingTo(Preview.Line last) {
    int count = indexOf(last) + 1;
    List<Preview.Line> more = new ArrayList<>(skipped);
    more.addAll(lines.subList(0, count));
    return new TableSample(more, lines.subList(count, lines.size()), isWhole, declaredDelimiter);
  }

  int indexOf(Preview.Line line) {
    return (int) lines.stream().takeWhile(other -> !other.isAt(line)).count();
  }

  boolean contains(char character) {
    return lines.stream().anyMatch(line -> line.contains(character));
  }

  private static boolean wantsMore(int lines, long bytes, boolean withinQuotes) {
    return lines < MIN_LINES
        || (lines < MAX_LINES && bytes < ENOUGH_BYTES)
        || (withinQuotes && lines < RecordReader.MAX_LINES && bytes < 16L * ENOUGH_BYTES);
  }

  private static boolean hasOddQuotes(byte[] line) {
    boolean odd = false;
    for (int at = 0; at < line.length; at++) {
      odd ^= line[at] == '"' && (at == 0 || line[at - 1] != '\\');
    }
    return odd;
  }
}
