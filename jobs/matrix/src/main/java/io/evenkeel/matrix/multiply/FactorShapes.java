package io.evenkeel.matrix.multiply;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Refuses inputs whose shapes do not fit, and says which transposition would. */
final class FactorShapes {
  /** One input. A table's rows are not known until it has been parsed. */
  record Side(
      String name, Shape shape, boolean rowsAreKnown, boolean columnsAreKnown, boolean transposed) {
    static Side of(Source source, boolean transposed) {
      return new Side(
          source.name(),
          source.shape(),
          source.rowsAreKnown(),
          source.columnsAreKnown(),
          transposed);
    }

    Side flipped() {
      return new Side(name, shape, rowsAreKnown, columnsAreKnown, !transposed);
    }

    /** The length of an axis, after any transposition. A vector's one axis is both. */
    OptionalLong length(int axis) {
      int stored = shape.axes() == 1 ? 0 : transposed ? 1 - axis : axis;
      return (stored == 0 ? rowsAreKnown : columnsAreKnown)
          ? OptionalLong.of(shape.length(stored))
          : OptionalLong.empty();
    }

    String change(String option) {
      return (transposed ? "without " : "with ") + option;
    }

    @Override
    public String toString() {
      String size =
          rowsAreKnown && columnsAreKnown
              ? shape.toString()
              : (rowsAreKnown ? Quantities.number(shape.rows()) : "n")
                  + " x "
                  + (columnsAreKnown ? Quantities.number(shape.columns()) : "m");
      return "%s (%s%s)".formatted(name, size, transposed ? ", transposed" : "");
    }
  }

  private FactorShapes() {}

  /** As far as they are known. */
  static void check(Side a, Side b) {
    if (a.length(1).isPresent() && b.length(0).isPresent() && !fit(a, b)) {
      throw misfit(a, b);
    }
  }

  private static boolean fit(Side a, Side b) {
    return a.length(1).isPresent() && a.length(1).equals(b.length(0));
  }

  private static BadInputException misfit(Side a, Side b) {
    String changeA = a.change("--transpose-a");
    String changeB = b.change("--transpose-b");
    List<String> remedies = new ArrayList<>();
    if (fit(a.flipped(), b)) {
      remedies.add(changeA);
    }
    if (fit(a, b.flipped())) {
      remedies.add(changeB);
    }
    if (remedies.isEmpty() && fit(a.flipped(), b.flipped())) {
      remedies.add(changeA + " and " + changeB);
    }
    return new BadInputException(
        "The shapes do not fit: %s has %s, but %s has %s. %s"
            .formatted(
                a,
                Quantities.count(a.length(1).orElseThrow(), "column"),
                b,
                Quantities.count(b.length(0).orElseThrow(), "row"),
                remedies.isEmpty()
                    ? "The two counts must be equal."
                    : "They would fit " + String.join(" or ", remedies) + "."));
  }
}
