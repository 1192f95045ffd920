package io.evenkeel.matrix.search.filter;

/** Hoare's selection, without the branches that random data would mispredict. */
final class QuickSelect {
  private QuickSelect() {}

  /**
   * Puts the {@code count} largest of the first {@code size} values first, with the least of them
   * last. The values must differ, and by less than 2⁶³.
   */
  static void moveLargestFirst(long[] values, int size, int count) {
    int low = 0;
    int high = size - 1;
    while (low < high) {
      int place = partition(values, low, high, pivot(values, low, high));
      if (place >= count - 1) {
        high = place - 1;
      }
      if (place <= count - 1) {
        low = place + 1;
      }
    }
  }

  /** The median of three. */
  private static int pivot(long[] values, int low, int high) {
    int middle = (low + high) >>> 1;
    boolean rises = values[low] < values[middle];
    if (rises == values[middle] < values[high]) {
      return middle;
    }
    return rises == values[low] < values[high] ? high : low;
  }

  /** Puts larger values before the pivot and smaller ones after it, and returns its place. */
  private static int partition(long[] values, int low, int high, int pivotIndex) {
    long pivot = values[pivotIndex];
    values[pivotIndex] = values[high];
    int place = low;
    for (int i = low; i < high; i++) {
      long value = values[i];
      values[i] = values[place];
      values[place] = value;
      place += (int) ((pivot - value) >>> 63);
    }
    values[high] = values[place];
    values[place] = pivot;
    return place;
  }
}
