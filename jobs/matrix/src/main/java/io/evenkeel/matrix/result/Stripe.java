package io.evenkeel.matrix.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import java.util.function.DoubleSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** An attempt's rows of C, which may grow fewer, and how far it has come with them. */
public final class Stripe {
  /**
   * The expected shares of an attempt's time, which weight its progress. Multiplying has the rest.
   */
  public record ProgressWeights(
      @JsonProperty("readingA") double readingA,
      @JsonProperty("readingB") double readingB,
      @JsonProperty("writing") double writing) {
    /** Where any reading of B counts as multiplying. */
    public ProgressWeights(double readingA, double writing) {
      this(readingA, 0, writing);
    }

    double multiplying() {
      return 1 - readingA - readingB - writing;
    }
  }

  private final RunningAttempt attempt;
  private final ProgressWeights weights;
  private final long firstRow;
  private final IntToLongFunction rowNumbers;
  private final ToIntFunction<Range> rowsOf;
  private final boolean beginsResult;
  private double readOfA;
  private @Nullable DoubleSupplier readOfB;
  private double multiplied;
  private double written;
  private double reported;

  private Stripe(
      RunningAttempt attempt,
      ProgressWeights weights,
      long firstRow,
      IntToLongFunction rowNumbers,
      ToIntFunction<Range> rowsOf,
      boolean beginsResult) {
    this.attempt = attempt;
    this.weights = weights;
    this.firstRow = firstRow;
    this.rowNumbers = rowNumbers;
    this.rowsOf = rowsOf;
    this.beginsResult = beginsResult;
  }

  /** Where a unit is a row. */
  public static Stripe ofRange(RunningAttempt attempt, ProgressWeights weights) {
    long first = attempt.range().from();
    return ofUnits(
        attempt, weights, first, row -> first + row, range -> Math.toIntExact(range.length()));
  }

  /** Where a unit is anything else, and rows of C that must be empty may be left out. */
  public static Stripe ofUnits(
      RunningAttempt attempt,
      ProgressWeights weights,
      long firstRow,
      IntToLongFunction rowNumbers,
      ToIntFunction<Range> rowsOf) {
    return new Stripe(attempt, weights, firstRow, rowNumbers, rowsOf, attempt.range().from() == 0);
  }

  /** For a partial product. */
  public static Stripe ofAllRows(RunningAttempt attempt, ProgressWeights weights, long rows) {
    return new Stripe(attempt, weights, 0, row -> row, range -> Math.toIntExact(rows), false);
  }

  public String attemptId() {
    return attempt.id();
  }

  public long firstRow() {
    return firstRow;
  }

  /** Where one of its rows, or the one past its last, stands in C. */
  long rowNumber(int row) {
    return rowNumbers.applyAsLong(row);
  }

  /** The rows that are still wanted, or one if the units that are left hold none. */
  public int rows() {
    return Math.max(1, rowsOf.applyAsInt(attempt.range()));
  }

  /** Fixes the rows for good, so that they can be written. */
  public int seal() {
    enter(Phase.WRITING);
    return rowsOf.applyAsInt(attempt.seal());
  }

  /** Whether its part is the first of the result. */
  boolean beginsResult() {
    return beginsResult;
  }

  public void enter(Phase phase) {
    attempt.enter(phase);
  }

  /** Reports that it is reading. */
  public void awaitInput() {
    enter(Phase.READING);
    report();
  }

  public void readOfA(double share) {
    readOfA = share;
    report();
  }

  /** For an attempt that reads B, on another thread: each report asks how far that has come. */
  public void trackReadOfB(DoubleSupplier share) {
    readOfB = share;
  }

  public void multiplied(double share) {
    multiplied = share;
    report();
  }

  void written(double share) {
    written = share;
    report();
  }

  public void report() {
    double done =
        readOfA * weights.readingA()
            + multiplied * weights.multiplying()
            + written * weights.writing();
    done =
        readOfB == null
            ? done / (1 - weights.readingB())
            : done + readOfB.getAsDouble() * weights.readingB();
    reported = Math.min(1, Math.max(reported, done));
    attempt.progress(reported);
  }
}
