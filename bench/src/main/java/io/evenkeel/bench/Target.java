package io.evenkeel.bench;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** How a figure is set against its peer, and the bound, if any, on that ratio. */
public record Target(Kind kind, OptionalDouble bound) {
  /** The peer's time over ours, only reported. */
  public static final Target SPEED = new Target(Kind.SPEED, OptionalDouble.empty());

  /** Our time or memory over the peer's, only reported. */
  public static final Target COST = new Target(Kind.COST, OptionalDouble.empty());

  /** Less of a cost is better, and more of the others. */
  public enum Kind {
    SPEED,
    COST,
    AMOUNT
  }

  public static Target speedAtLeast(double times) {
    return new Target(Kind.SPEED, OptionalDouble.of(times));
  }

  public static Target costAtMost(double times) {
    return new Target(Kind.COST, OptionalDouble.of(times));
  }

  public static Target amountAtLeast(double times) {
    return new Target(Kind.AMOUNT, OptionalDouble.of(times));
  }

  /** The ratio, the target and the verdict. */
  List<String> judge(double ours, double peer) {
    boolean isSpeed = kind == Kind.SPEED;
    boolean isCost = kind == Kind.COST;
    double ratio = isSpeed ? peer / ours : ours / peer;
    String said = String.format(Locale.ROOT, "%.2f× as %s", ratio, isSpeed ? "fast" : "much");
    if (bound.isEmpty()) {
      return List.of(said, "", "");
    }
    double limit = bound.getAsDouble();
    return List.of(
        said,
        String.format(Locale.ROOT, "%s %.2f", isCost ? "≤" : "≥", limit),
        (isCost ? ratio <= limit : ratio >= limit) ? "met" : "missed");
  }
}
