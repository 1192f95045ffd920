package io.evenkeel.transfer.http;

import io.evenkeel.common.job.Range;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Range header of RFC 9110, section 14. */
final class RangeHeader {
  /** Many small ranges cost far more than their bytes, and a server may ignore them. */
  private static final int MAX_RANGES = 64;

  private static final String UNIT = "bytes=";
  private static final Pattern RANGE = Pattern.compile("(\\d+)-(\\d*)|-(\\d+)");

  private RangeHeader() {}

  /**
   * The ranges that can be satisfied, in the order asked, which may be none. Empty if the header is
   * to be ignored: it is malformed, or asks for too many ranges or for more than the whole.
   */
  static Optional<List<Range>> parse(String header, long length) {
    if (!header.regionMatches(true, 0, UNIT, 0, UNIT.length())) {
      return Optional.empty();
    }
    List<String> specs =
        Arrays.stream(header.substring(UNIT.length()).split(","))
            .map(String::strip)
            .filter(spec -> !spec.isEmpty())
            .toList();
    if (specs.isEmpty() || specs.size() > MAX_RANGES) {
      return Optional.empty();
    }
    List<Range> ranges = new ArrayList<>();
    for (String spec : specs) {
      Matcher range = RANGE.matcher(spec);
      if (!range.matches()) {
        return Optional.empty();
      }
      boolean suffix = range.group(3) != null;
      long first = suffix ? Math.max(0, length - number(range.group(3))) : number(range.group(1));
      long last = suffix || range.group(2).isEmpty() ? Long.MAX_VALUE : number(range.group(2));
      // The end of an empty file is satisfiable, but no Content-Range can describe it.
      if (last < first || (suffix && length == 0 && number(range.group(3)) > 0)) {
        return Optional.empty();
      }
      if (first < length) {
        ranges.add(new Range(first, Math.min(last, length - 1) + 1));
      }
    }
    return ranges.stream().mapToLong(Range::length).sum() > length
        ? Optional.empty()
        : Optional.of(ranges);
  }

  static String contentRange(Range range, long length) {
    return "bytes " + range.from() + "-" + (range.to() - 1) + "/" + length;
  }

  private static long number(String digits) {
    return new BigInteger(digits).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }
}
