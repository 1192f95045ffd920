package io.evenkeel.matrix.dense;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.Stripe.ProgressWeights;

/** A·B, how to go through it and where it goes. */
public record TiledProduct(
    @JsonProperty("a") DenseFactor a,
    @JsonProperty("b") DenseFactor b,
    @JsonProperty("scaling") Scaling scaling,
    @JsonProperty("tiling") Tiling tiling,
    @JsonProperty("weights") ProgressWeights weights,
    @JsonProperty("result") DenseResult result) {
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
