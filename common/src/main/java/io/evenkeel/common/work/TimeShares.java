package io.evenkeel.common.work;

/**
 * The expected shares of an attempt's time, which weight its progress. Multiplying has the rest.
 */
public record TimeShares(double readingA, double writing) {
  public double multiplying() {
    return 1 - readingA - writing;
  }
}
