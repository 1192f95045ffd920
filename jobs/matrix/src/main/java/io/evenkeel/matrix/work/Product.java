package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.Operand;

/** A·B, how to go through it and where it goes. */
public record Product(
    @JsonProperty("a") Operand a,
    @JsonProperty("b") Operand b,
    @JsonProperty("scaling") Scaling scaling,
    @JsonProperty("tiling") Tiling tiling,
    @JsonProperty("shares") TimeShares shares,
    @JsonProperty("result") ProductResult result) {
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
