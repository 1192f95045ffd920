package io.evenkeel.common.work;

import io.evenkeel.common.matrix.ElementType;
import io.evenkeel.common.matrix.Operand;

/** A·B, how to go through it and where it goes. */
public record Product(
    Operand a, Operand b, Scaling scaling, Tiling tiling, TimeShares shares, ProductResult result) {
  public long rows() {
    return a.rows();
  }

  public long inner() {
    return a.columns();
  }

  public long columns() {
    return b.columns();
  }

  public ElementType type() {
    return result.type();
  }
}
