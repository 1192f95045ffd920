package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** What a cell's text looks like, whatever its column is for. */
enum CellKind {
  EMPTY,
  /** A null, as {@code --missing} knows it. */
  MISSING,
  INTEGER,
  /** With a mark or an exponent, even if it has thousands separators. */
  DECIMAL,
  /** NaN or an infinity. */
  NOT_FINITE,
  /** True or false, which count as 1 and 0 but can also name a column. */
  BOOLEAN,
  /** Numbers in brackets, or Hive's array. */
  VECTOR,
  /** Numbers with a separator between them and nothing else to show that they are a vector. */
  LIST,
  /** Text that could name a column. */
  NAME,
  /** Text that is more like a value, such as {@code -} or {@code $5}. */
  OTHER;

  private static final Pattern NULL = Pattern.compile("(?i:#?n/a|na|<na>|null|none)|\\\\N|");
  private static final Pattern WHOLE = Pattern.compile("[-+\\u2212]?\\d++");
  private static final Pattern PLAIN =
      Pattern.compile("[-+\\u2212]?(\\d++[.,]?\\d*+|[.,]\\d++)([eE][-+]?\\d++)?");
  private static final Pattern GROUPED =
      Pattern.compile(
          "[-+(]?\\d{1,3}(,\\d\\d){0,9}([.,' \\u00a0\\u202f]\\d{3}){1,9}([.,]\\d*+)?\\)?");
  private static final Pattern SPECIAL = Pattern.compile("(?i)[-+]?(nan|inf|infinity)");
  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?i)[-?*.\\u2013\\u2014]++|#[a-z/0]++[!?]|n\\.a\\.?");
  private static final Pattern VALUE = Pattern.compile("(?s)[^\\p{L}\\d_]*+\\d.*");
  private static final Pattern PERIOD =
      Pattern.compile("\\d{4}([-/]\\d|-?[QWMH]\\d).*|\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}");

  private static final Pattern FAILURE =
      Pattern.compile(
          "(?i)\\W*+(err(or)?|bad|failed|invalid|missing|nil|null|undefined|unknown)[\\W\\d]*+");

  private static final String UNIT =
      "([kMGTmcdn\u00b5\u03bcu]?(m|g|s|[lL]|Hz|V|A|Wh?|J|N|Pa|i?B|K|mol|bar|eV)|[%$\u20ac\u00a3\u00a5]|\u00b0[CF]?"
          + "|(?i:[kmg]b|kwh?|hz|[vw]|h|hours?|min|minutes|sec|seconds|d|days?|years?|yr|in|ft|mi|mph|lbs?|oz|t|deg[cf]?|rad|rpm|ppm|db|pcs|count|usd|eur|gbp|jpy|cny|chf))";
  private static final Pattern UNITS =
      Pattern.compile(
          "(?s)[(\\[].*[)\\]]|(1/)?%1$s(\\^?-?[23\u00b2\u00b3])?([/*\u00b7]%1$s(\\^?-?[23\u00b2\u00b3])?){0,3}"
              .formatted(UNIT));

  static CellKind of(String text) {
    if (isMissing(text)) {
      return text.isEmpty() ? EMPTY : MISSING;
    }
    if (WHOLE.matcher(text).matches()) {
      return INTEGER;
    }
    if (isPlainNumber(text) || isGrouped(text)) {
      return DECIMAL;
    }
    if (SPECIAL.matcher(text).matches()) {
      return NOT_FINITE;
    }
    if (isBoolean(text)) {
      return BOOLEAN;
    }
    byte[] bytes = text.getBytes(UTF_8);
    int length = new VectorScanner().scan(bytes, 0, bytes.length, 0);
    // Accountants write a negative number in parentheses.
    if (length > 1 || (length >= 0 && bytes[0] != '(')) {
      boolean marked =
          VectorScanner.closes(bytes[bytes.length - 1])
              || text.indexOf(Dialect.HIVE_ARRAY_SEPARATOR) >= 0;
      return marked ? VECTOR : LIST;
    }
    boolean value = VALUE.matcher(text).matches() && !PERIOD.matcher(text).matches();
    return value || isPlaceholder(text) ? OTHER : NAME;
  }

  static boolean isMissing(String text) {
    return NULL.matcher(text).matches();
  }

  /** What people and spreadsheets write for a missing value, but also for other things. */
  static boolean isPlaceholder(String text) {
    return PLACEHOLDER.matcher(text).matches();
  }

  static boolean isBoolean(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  static boolean tellsOfFailure(String text) {
    return FAILURE.matcher(text).matches();
  }

  static boolean isUnit(String text) {
    return of(text) == NAME && UNITS.matcher(text).matches() && !tellsOfFailure(text);
  }

  /** Whether it is a number with at most one mark, which is a point or a comma. */
  static boolean isPlainNumber(String text) {
    return PLAIN.matcher(text).matches();
  }

  /** Whether it could be a number with thousands separators. */
  static boolean isGrouped(String text) {
    return GROUPED.matcher(text).matches();
  }

  boolean hasNumbers() {
    return this == INTEGER || this == DECIMAL || this == VECTOR || this == LIST;
  }

  boolean isText() {
    return this == NAME || this == OTHER;
  }
}
