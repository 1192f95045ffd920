package io.evenkeel.formats.delimited;

import io.evenkeel.common.Quantities;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Says why a cell cannot be read, in words that follow the cell's own text. */
final class CellFaults {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub-?)?(totals?|sum):?");

  /** Text in a form that no option can make readable, with the cause and the remedy. */
  private record Notation(Predicate<String> test, String reason) {
    Notation(String pattern, String reason) {
      this(Pattern.compile(pattern, Pattern.DOTALL).asMatchPredicate(), reason);
    }
  }

  private static final List<Notation> NOTATIONS =
      List.of(
          new Notation(
              CellKind::isGrouped, "has a thousands separator. Save the numbers without one."),
          new Notation(
              "-?\\p{Sc} ?-?[\\d.,]++|-?[\\d.,]++( ?[%\\p{Sc}]| \\p{L}{1,3}|-)|\\([\\d.]++\\)",
              "has a unit, a currency or an accountant's sign. Save the bare number."),
          new Notation(
              "\\(?[-+\\d.eE]{0,99}\\d\\.?[ij]\\)?",
              "is a complex number. Save the real and imaginary parts as two matrices."),
          new Notation("[-+]?[\\d.]++[dD][-+]\\d++", "has Fortran's exponent. Write E for D."),
          new Notation("\\[?\\{\".*", "is JSON. Save the table as Parquet or CSV."),
          new Notation(
              "(\\w++\\()?\\[.*\\.\\.\\..*",
              "was shortened with '...' when it was printed. Save it as a list, or as .npy."),
          new Notation(
              "\\[\\[[-+.\\d ].*",
              "begins a printed matrix. Save it as .npy, or with numpy.savetxt."),
          new Notation(
              "\\([^)]*+|\\[[^]]*+",
              "begins a printed tuple or list. Save the rows without their brackets."),
          new Notation(
              "[^:]*+::[-+.\\w]++(::.*)?", "has '::' between its cells. Replace each with a tab."),
          new Notation(
              "(\\S++ ++)?(qid|\\d++):[-+.\\deE]++( .*)?",
              "is no number, but a time or LIBSVM's index:value. LIBSVM needs a label and then such"
                  + " pairs on every line."),
          new Notation(".*\\x03.*", "is a map of Hive's. Select its values as an array."),
          new Notation(
              "'[-+.\\deE]++'?|[^']++'", "has a single quote. Only double quotes enclose a cell."),
          new Notation("#( .*)?", "begins a comment below the first row. Remove that line."),
          new Notation(CellFaults::isTotal, "begins a row of totals. Remove that line."));

  private CellFaults() {}

  /** {@code row} has the texts of all the cells in its line. */
  static String ofNumber(String text, Dialect dialect, List<String> row) {
    if (CellKind.isPlainNumber(text)) {
      boolean comma = dialect.decimalMark() == ',';
      return "has a %s, but this file is read with decimal %ss. Use one mark throughout, with no thousands separators, and name it with --decimal."
          .formatted(comma ? "point" : "comma", comma ? "comma" : "point");
    }
    // That tells a gap in a row of data from a row such as -,-,- for units.
    boolean amongNumbers = row.stream().anyMatch(cell -> CellKind.of(cell).hasNumbers());
    if (CellKind.isPlaceholder(text) && amongNumbers) {
      return "is not a number. Write nan for a missing value.";
    }
    if (row.stream().anyMatch(cell -> cell.endsWith("\\"))) {
      return "is not a number. A backslash does not escape a delimiter, so save such cells in"
          + " quotes.";
    }
    return otherNotation(text)
        .orElse(
            amongNumbers
                ? "is not a number. Correct it."
                : "is not a number, and its line has none. Correct or remove the line.");
  }

  /** The cause and the remedy, if a text is data in a form that no option can make readable. */
  static Optional<String> otherNotation(String text) {
    return NOTATIONS.stream()
        .filter(notation -> notation.test().test(text))
        .map(Notation::reason)
        .findFirst();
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
