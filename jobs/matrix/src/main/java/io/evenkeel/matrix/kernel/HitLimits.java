package io.evenkeel.matrix.kernel;

/** An entry of a product is a hit if it exceeds its row's limit plus its column's. */
public final class HitLimits {
  public static final int MAX_ROWS = 512;
  public static final int MAX_COLUMNS = 256;

  private final int[] rows = new int[MAX_ROWS];
  private final int[] columns = new int[MAX_COLUMNS];

  public int[] rows() {
    return rows;
  }

  public int[] columns() {
    return columns;
  }
}
