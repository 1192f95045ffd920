package io.evenkeel.formats.delimited;

import io.evenkeel.common.Quantities;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says why a cell cannot be read, in words that follow the cell's own text. */
final class CellFaults {
  private static final Pattern COMPLEX = Pattern.compile("\\(?[-+\\d.eE]{0,99}\\d\\.?[ij]\\)?");
  private static final Pattern DECORATED =
      Pattern.compile(
          "-?\\p{Sc} ?-?[\\d.,]++|-?[\\d.,]++( ?[%\\p{Sc}]| \\p{L}{1,3}|-)|\\([\\d.]++\\)");
  private static final Pattern INDEXED =
      Pattern.compile("(\\S++ ++)?(qid|\\d++):[-+.\\deE]++( .*)?");
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub-?)?(totals?|sum):?");

  private CellFaults() {}

  /** {@code amongNumbers} tells a gap in a row of data from a row such as -,-,- for units. */
  static String ofNumber(String text, Dialect dialect, boolean amongNumbers) {
    if (CellKind.isPlainNumber(text)) {
      boolean comma = dialect.decimalMark() == ',';
      return "has a %s, but this file is read with decimal %ss. Use one mark throughout, with no thousands separators, and name it with --decimal."
          .formatted(comma ? "point" : "comma", comma ? "comma" : "point");
    }
    if (CellKind.isPlaceholder(text) && amongNumbers) {
      return "is not a number. Write nan for a missing value.";
    }
    return otherNotation(text).orElse("is not a number. Correct it.");
  }

  /** The cause and the remedy, if a text is data in a form that no option can make readable. */
  static Optional<String> otherNotation(String text) {
    if (CellKind.isGrouped(text)) {
      return Optional.of("has a thousands separator. Save the numbers without one.");
    }
    if (DECORATED.matcher(text).matches()) {
      return Optional.of("has a unit, a currency or an accountant's sign. Save the bare number.");
    }
    if (COMPLEX.matcher(text).matches()) {
      return Optional.of("is a complex number. Save the real and imaginary parts as two matrices.");
    }
    if (text.startsWith("{\"")) {
      return Optional.of("is JSON. Save the table as Parquet or CSV.");
    }
    if (text.startsWith("[") && text.contains("...")) {
      return Optional.of(
          "was shortened with '...' when it was printed. Save it as a list, or as .npy.");
    }
    if (text.startsWith("(") && !text.contains(")")) {
      return Optional.of("begins a printed tuple. Save the rows without their parentheses.");
    }
    if (INDEXED.matcher(text).matches()) {
      return Optional.of(
          "is no number, but a time or LIBSVM's index:value. LIBSVM needs a label and then such"
              + " pairs on every line.");
    }
    return isTotal(text)
        ? Optional.of("begins a row of totals. Remove that line.")
        : Optional.empty();
  }

  /** {@code length} is what {@link VectorScanner#scan} returned. */
  static String ofVector(String text, int length, int expected) {
    return length == VectorScanner.NO_VECTOR
        ? otherNotation(text).orElse("is not a vector of numbers. Correct it.")
        : "has %s, but the first vector has %s. Give every vector the same length."
            .formatted(Quantities.count(length, "number"), Quantities.number(expected));
  }

  static boolean isTotal(String text) {
    return TOTAL.matcher(text).matches();
  }
}
