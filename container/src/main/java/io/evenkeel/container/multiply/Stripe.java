package io.evenkeel.container.multiply;

import io.evenkeel.common.work.Product;
import io.evenkeel.common.work.Range;
import io.evenkeel.common.work.TimeShares;
import io.evenkeel.container.task.RunningAttempt;

/** An attempt's rows of C, which may grow fewer, and how far it has come with them. */
final class Stripe {
  private final RunningAttempt attempt;
  private final Product product;
  private final boolean unitsAreRows;
  private final long firstRow;
  private double readOfA;
  private double multiplied;
  private double written;

  private Stripe(RunningAttempt attempt, Product product, boolean unitsAreRows) {
    this.attempt = attempt;
    this.product = product;
    this.unitsAreRows = unitsAreRows;
    this.firstRow = unitsAreRows ? attempt.range().from() : 0;
  }

  static Stripe ofRange(RunningAttempt attempt, Product product) {
    return new Stripe(attempt, product, true);
  }

  static Stripe ofAllRows(RunningAttempt attempt, Product product) {
    return new Stripe(attempt, product, false);
  }

  String attemptId() {
    return attempt.id();
  }

  long firstRow() {
    return firstRow;
  }

  /** The rows that are still wanted. */
  int rows() {
    return rowsOf(attempt.range());
  }

  /** Fixes the rows for good. */
  int seal() {
    return rowsOf(attempt.seal());
  }

  /** What comes before the entries in this stripe's part. */
  byte[] prefix() {
    return unitsAreRows ? product.result().prefix(attempt.range()) : new byte[0];
  }

  void readOfA(double share) {
    readOfA = share;
    report();
  }

  void multiplied(double share) {
    multiplied = share;
    report();
  }

  void written(double share) {
    written = share;
    report();
  }

  void report() {
    TimeShares shares = product.shares();
    attempt.progress(
        Math.min(
            1,
            readOfA * shares.readingA()
                + multiplied * shares.multiplying()
                + written * shares.writing()));
  }

  private int rowsOf(Range range) {
    return Math.toIntExact(unitsAreRows ? range.length() : product.rows());
  }
}
