package io.evenkeel.common.job;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.matrix.ElementType;
import io.evenkeel.common.matrix.MatrixFile;
import io.evenkeel.common.matrix.Operand;
import io.evenkeel.common.matrix.Shape;
import io.evenkeel.common.text.Figures;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The product of two matrices. As in NumPy, a vector is a row on the left and a column on the
 * right, and transposing it changes nothing.
 *
 * @param type the precision of the arithmetic and of the result
 */
public record MultiplyRequest(
    MatrixFile a,
    MatrixFile b,
    boolean transposeA,
    boolean transposeB,
    ElementType type,
    Output output)
    implements JobRequest {
  public MultiplyRequest {
    if (!fit(a, b, transposeA, transposeB)) {
      throw misfit(a, b, transposeA, transposeB);
    }
    Shape.of(a.asLeft(transposeA).rows(), b.asRight(transposeB).columns())
        .checkSize("The product " + FileSystems.display(output.path()), type);
  }

  /** The type of {@code a @ b} in NumPy. */
  public static ElementType naturalType(MatrixFile a, MatrixFile b) {
    return a.type() == b.type() ? a.type() : ElementType.FLOAT64;
  }

  public Operand left() {
    return a.asLeft(transposeA);
  }

  public Operand right() {
    return b.asRight(transposeB);
  }

  /** It lacks the axis of each factor that is a vector. */
  public Shape resultShape() {
    List<Long> lengths = new ArrayList<>();
    if (a.shape().axes() == 2) {
      lengths.add(left().rows());
    }
    if (b.shape().axes() == 2) {
      lengths.add(right().columns());
    }
    return new Shape(lengths);
  }

  @Override
  public List<URI> paths() {
    return List.of(a.path(), b.path(), output.path());
  }

  @Override
  public String describe() {
    return paths().stream()
        .map(FileSystems::name)
        .collect(Collectors.joining(" ", "multiply ", ""));
  }

  private static boolean fit(MatrixFile a, MatrixFile b, boolean transposeA, boolean transposeB) {
    return a.asLeft(transposeA).columns() == b.asRight(transposeB).rows();
  }

  private static BadInputException misfit(
      MatrixFile a, MatrixFile b, boolean transposeA, boolean transposeB) {
    String changeA = (transposeA ? "without" : "with") + " --transpose-a";
    String changeB = (transposeB ? "without" : "with") + " --transpose-b";
    List<String> remedies = new ArrayList<>();
    if (fit(a, b, !transposeA, transposeB)) {
      remedies.add(changeA);
    }
    if (fit(a, b, transposeA, !transposeB)) {
      remedies.add(changeB);
    }
    if (remedies.isEmpty() && fit(a, b, !transposeA, !transposeB)) {
      remedies.add(changeA + " and " + changeB);
    }
    return new BadInputException(
        "The shapes do not fit: %s has %s, but %s has %s. %s"
            .formatted(
                factor(a, transposeA),
                Figures.count(a.asLeft(transposeA).columns(), "column"),
                factor(b, transposeB),
                Figures.count(b.asRight(transposeB).rows(), "row"),
                remedies.isEmpty()
                    ? "The two counts must be equal."
                    : "They would fit " + String.join(" or ", remedies) + "."));
  }

  private static String factor(MatrixFile matrix, boolean transposed) {
    return "%s (%s%s)"
        .formatted(
            FileSystems.display(matrix.path()), matrix.shape(), transposed ? ", transposed" : "");
  }
}
