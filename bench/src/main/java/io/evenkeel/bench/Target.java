package io.evenkeel.bench;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** How a figure is set against its peer, and the bound, if any, on that ratio. */
public record Target(boolean isSpeed, OptionalDouble bound) {
  /** The peer's time over ours, only reported. */
  public static final Target SPEED = new Target(true, OptionalDouble.empty());

  /** Our time or memory over the peer's, only reported. */
  public static final Target COST = new Target(false, OptionalDouble.empty());

  public static Target speedAtLeast(double times) {
    return new Target(true, OptionalDouble.of(times));
  }

  public static Target costAtMost(double times) {
    return new Target(false, OptionalDouble.of(times));
  }

  /** The ratio, the target and the verdict. */
  List<String> judge(double ours, double peer) {
    double ratio = isSpeed ? peer / ours : ours / peer;
    String said = String.format(Locale.ROOT, "%.2f× as %s", ratio, isSpeed ? "fast" : "much");
    if (bound.isEmpty()) {
      return List.of(said, "", "");
    }
    double limit = bound.getAsDouble();
    return List.of(
        said,
        String.format(Locale.ROOT, "%s %.2f", isSpeed ? "≥" : "≤", limit),
        (isSpeed ? ratio >= limit : ratio <= limit) ? "met" : "missed");
  }
}
