package io.evenkeel.matrix.multiply;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.matrix.work.TimeShares;
import java.util.function.ToIntFunction;

/** An attempt's rows of C, which may grow fewer, and how far it has come with them. */
final class Stripe {
  private final RunningAttempt attempt;
  private final TimeShares shares;
  private final long firstRow;
  private final ToIntFunction<Range> rowsOf;
  private final boolean beginsResult;
  private double readOfA;
  private double multiplied;
  private double written;
  private double reported;

  private Stripe(
      RunningAttempt attempt,
      TimeShares shares,
      long firstRow,
      ToIntFunction<Range> rowsOf,
      boolean beginsResult) {
    this.attempt = attempt;
    this.shares = shares;
    this.firstRow = firstRow;
    this.rowsOf = rowsOf;
    this.beginsResult = beginsResult;
  }

  /** Where a unit is a row. */
  static Stripe ofRange(RunningAttempt attempt, TimeShares shares) {
    return ofUnits(
        attempt, shares, attempt.range().from(), range -> Math.toIntExact(range.length()));
  }

  static Stripe ofUnits(
      RunningAttempt attempt, TimeShares shares, long firstRow, ToIntFunction<Range> rowsOf) {
    return new Stripe(attempt, shares, firstRow, rowsOf, attempt.range().from() == 0);
  }

  /** For a partial product. */
  static Stripe ofAllRows(RunningAttempt attempt, TimeShares shares, long rows) {
    return new Stripe(attempt, shares, 0, range -> Math.toIntExact(rows), false);
  }

  String attemptId() {
    return attempt.id();
  }

  long firstRow() {
    return firstRow;
  }

  /** The rows that are still wanted, or one if the units that are left hold none. */
  int rows() {
    return Math.max(1, rowsOf.applyAsInt(attempt.range()));
  }

  /** Fixes the rows for good, so that they can be written. */
  int seal() {
    enter(Phase.WRITING);
    return rowsOf.applyAsInt(attempt.seal());
  }

  /** Whether its part is the first of the result. */
  boolean beginsResult() {
    return beginsResult;
  }

  void enter(Phase phase) {
    attempt.enter(phase);
  }

  /** Reports that it is reading. */
  void awaitInput() {
    enter(Phase.READING);
    report();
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
    double done =
        readOfA * shares.readingA()
            + multiplied * shares.multiplying()
            + written * shares.writing();
    reported = Math.min(1, Math.max(reported, done));
    attempt.progress(reported);
  }
}
