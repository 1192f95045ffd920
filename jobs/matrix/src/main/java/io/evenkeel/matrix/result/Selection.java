package io.evenkeel.matrix.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * Which entries of a product are kept.
 *
 * @param topK how many of each row's largest, best first; 0 for all, in the order of their columns
 * @param minValue the least value, if there is one
 * @param excludeSelf whether the diagonal is left out
 */
public record Selection(
    @JsonProperty("topK") int topK,
    @JsonProperty("minValue") @Nullable Double minValue,
    @JsonProperty("excludeSelf") boolean excludeSelf) {
  /** One row's best entries must fit in the smallest worker many times over. */
  public static final int MAX_K = 1_000_000;

  /** Every entry that is not zero, as in any sparse matrix. */
  public static final Selection NONZEROS = new Selection(0, null, false);

  public Selection {
    if (topK < 0 || topK > MAX_K) {
      throw new BadInputException(
          "--top-k must be from 1 to %s, not %s.".formatted(Quantities.number(MAX_K), topK));
    }
    if (minValue != null && !Double.isFinite(minValue)) {
      throw new BadInputException("--min-value must be a finite number, not " + minValue + ".");
    }
  }

  /** Whether entries are compared. Then a zero counts like any other number, and NaN never does. */
  public boolean compares() {
    return topK > 0 || minValue != null;
  }

  /** The least value that is kept. It is rounded as the entries are, so 0.7 admits 0.7. */
  public double minValueIn(ElementType type) {
    if (minValue == null) {
      return Double.NEGATIVE_INFINITY;
    }
    return type == ElementType.FLOAT32 ? minValue.floatValue() : minValue;
  }
}
