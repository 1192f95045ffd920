package io.evenkeel.matrix.shuffle;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Writes entries as {@link SortedRuns}. Duplicates keep their order, so their sum is repeatable.
 */
public final class RunSorter {
  /** What one attempt wrote, with a sample of the rows that its entries are in. */
  public record Written(
      @JsonProperty("entries") long entries,
      @JsonProperty("sampledRows") List<Integer> sampledRows) {}

  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 1 << DIGIT_BITS;

  private final PartOutput out;
  private final List<Integer> sampledRows = new ArrayList<>();
  private long[] keys = new long[0];
  private double[] values = new double[0];
  private long[] spareKeys = new long[0];
  private double[] spareValues = new double[0];
  private int count;
  private long entries;

  public RunSorter(PartOutput out) {
    this.out = out;
  }

  public void add(long row, int column, double value) throws IOException {
    if (count == SortedRuns.RUN_ENTRIES) {
      flush();
    } else if (count == keys.length) {
      int room = Math.min(SortedRuns.RUN_ENTRIES, Math.max(1024, 8 * count));
      keys = Arrays.copyOf(keys, room);
      values = Arrays.copyOf(values, room);
    }
    keys[count] = SortedRuns.key(row, column);
    values[count++] = value;
  }

  /** Writes the last run, and leaves the output open. */
  public Written finish() throws IOException {
    flush();
    return new Written(entries, sampledRows);
  }

  private void flush() throws IOException {
    sort();
    for (int i = 0; i < count; i += SortedRuns.BLOCK_ENTRIES) {
      out.int32(SortedRuns.row(keys[i]));
    }
    for (int i = 0; i < count; i++) {
      out.int64(keys[i]);
      out.int64(Double.doubleToRawLongBits(values[i]));
    }
    for (int i = SortedRuns.SAMPLED_ENTRIES / 2; i < count; i += SortedRuns.SAMPLED_ENTRIES) {
      sampledRows.add(SortedRuns.row(keys[i]));
    }
    entries += count;
    count = 0;
  }

  /** Most files are in the order of their rows or of their columns already. */
  private void sort() {
    long varying = 0;
    boolean sorted = true;
    boolean columnsRise = true;
    for (int i = 1; i < count; i++) {
      varying |= keys[i] ^ keys[0];
      sorted &= keys[i - 1] <= keys[i];
      columnsRise &= SortedRuns.column(keys[i - 1]) <= SortedRuns.column(keys[i]);
    }
    long toSort = sorted ? 0 : columnsRise ? varying & (-1L << Integer.SIZE) : varying;
    while (toSort != 0) {
      int shift = Long.numberOfTrailingZeros(toSort);
      sortByDigit(shift);
      toSort &= ~((DIGITS - 1L) << shift);
    }
  }

  private void sortByDigit(int shift) {
    if (spareKeys.length < keys.length) {
      spareKeys = new long[keys.length];
      spareValues = new double[keys.length];
    }
    int[] places = new int[DIGITS + 1];
    for (int i = 0; i < count; i++) {
      places[digit(keys[i], shift) + 1]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
      places[digit + 1] += places[digit];
    }
    long[] sortedKeys = spareKeys;
    double[] sortedValues = spareValues;
    for (int i = 0; i < count; i++) {
      int place = places[digit(keys[i], shift)]++;
      sortedKeys[place] = keys[i];
      sortedValues[place] = values[i];
    }
    spareKeys = keys;
    spareValues = values;
    keys = sortedKeys;
    values = sortedValues;
  }

  private static int digit(long key, int shift) {
    return (int) (key >>> shift) & (DIGITS - 1);
  }
}
