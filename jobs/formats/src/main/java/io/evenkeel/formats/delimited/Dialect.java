package io.evenkeel.formats.delimited;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.spi.TableOptions.Quote;

/**
 * How a table writes its cells.
 *
 * @param delimiter a space stands for any run of spaces and tabs
 * @param quote what is tried first. Unless it was given, each row may show the other way to escape
 */
public record Dialect(
    @JsonProperty("delimiter") char delimiter,
    @JsonProperty("decimalMark") char decimalMark,
    @JsonProperty("quote") Quote quote,
    @JsonProperty("quoteBasis") Basis quoteBasis) {
  /** Ctrl-A. */
  static final char HIVE_DELIMITER = '\1';

  /** Ctrl-B. */
  static final char HIVE_ARRAY_SEPARATOR = '\2';

  /** No line holds it, so each is one cell. */
  static final char NO_DELIMITER = '\n';

  /** Why a way of quoting was chosen. */
  public enum Basis {
    @JsonProperty("given")
    GIVEN,
    @JsonProperty("seen")
    SEEN,
    @JsonProperty("assumed")
    ASSUMED
  }

  /** Whether people align such cells with spaces, which are then no part of an id. */
  boolean mayBePadded() {
    return delimiter != HIVE_DELIMITER && delimiter != NO_DELIMITER;
  }

  Dialect withDecimalMark(char mark) {
    return new Dialect(delimiter, mark, quote, quoteBasis);
  }

  Dialect withQuote(Quote other, Basis basis) {
    return new Dialect(delimiter, decimalMark, other, basis);
  }
}
