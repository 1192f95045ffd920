package io.evenkeel.appmaster.balance;

/**
 * How even a set of loads is. With p = load / total:
 *
 * @param shannon H = −Σ p ln p
 * @param evenness H / ln n
 * @param efficiency exp(H∞) / n with H∞ = −ln max p, which is mean / max. Unlike evenness, it shows
 *     one straggler among many workers
 */
public record Entropy(double shannon, double evenness, double efficiency) {
  /** One worker, or no load at all, counts as perfectly even. */
  public static Entropy of(double... loads) {
    double total = 0;
    double heaviest = 0;
    for (double load : loads) {
      total += load;
      heaviest = Math.max(heaviest, load);
    }
    double maximum = Math.log(Math.max(1, loads.length));
    if (loads.length < 2 || total == 0) {
      return new Entropy(maximum, 1, 1);
    }
    double shannon = 0;
    for (double load : loads) {
      double share = load / total;
      if (share > 0) {
        shannon -= share * Math.log(share);
      }
    }
    return new Entropy(
        shannon, Math.min(1, shannon / maximum), Math.min(1, total / loads.length / heaviest));
  }
}
