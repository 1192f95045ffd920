package io.evenkeel.appmaster.schedule;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A worker's recent speed relative to the average worker. It keeps sizes and not costs, so that a
 * correction of a type's equivalent is never mistaken for a change of speed.
 */
final class Speed {
  /** Until it has been seen for this share of a half-life, a worker is presumed average. */
  private static final double PRESUMPTION = 0.25;

  /** Long tasks are averaged over this share of their time, to smooth over their phases. */
  private static final double SHARE_OF_TASK = 0.15;

  private static final double SLOWEST = 1e-3;
  private static final double NEGLIGIBLE = 1e-3;

  private final double leastHalfLife;
  private final Map<Equivalent, Double> sizes = new LinkedHashMap<>();
  private double seconds;
  private double presumed;

  Speed(double leastHalfLife) {
    this.leastHalfLife = leastHalfLife;
    this.presumed = PRESUMPTION * leastHalfLife;
  }

  double value() {
    double cost = presumed;
    for (Map.Entry<Equivalent, Double> size : sizes.entrySet()) {
      cost += size.getKey().value() * size.getValue();
    }
    return Math.max(SLOWEST, cost / (seconds + presumed));
  }

  void observe(Equivalent type, double sizeDone, double secondsTaken, double taskCost) {
    double kept = Math.pow(0.5, secondsTaken / Math.max(leastHalfLife, SHARE_OF_TASK * taskCost));
    seconds = seconds * kept + secondsTaken;
    presumed *= kept;
    sizes.replaceAll((other, size) -> size * kept);
    sizes
        .entrySet()
        .removeIf(size -> size.getKey().value() * size.getValue() < NEGLIGIBLE * seconds);
    sizes.merge(type, sizeDone, Double::sum);
  }
}
