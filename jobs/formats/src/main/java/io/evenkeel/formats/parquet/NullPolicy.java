package io.evenkeel.formats.parquet;

import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.spi.TableOptions;

/** What {@code --missing} makes of a null. */
record NullPolicy(TableOptions.Missing missing) {
  /** For reading that only counts, or whose caller judges a null itself. */
  static final NullPolicy AS_NAN = new NullPolicy(TableOptions.Missing.NAN);

  /**
   * The number that stands in for one.
   *
   * @param fault what the message says, if it is refused
   */
  double standIn(String fault) throws ParquetException {
    return switch (missing) {
      case REFUSE ->
          throw new ParquetException(
              fault
                  + ". Add --missing drop to leave such rows out, or --missing zero or --missing"
                  + " nan to fill them in.");
      case ZERO -> 0;
      case NAN, DROP -> Double.NaN;
    };
  }

  boolean dropsRows() {
    return missing == TableOptions.Missing.DROP;
  }
}
