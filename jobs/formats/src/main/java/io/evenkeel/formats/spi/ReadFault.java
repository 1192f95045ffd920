package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Why reading stopped.
 *
 * @param line counting from 1, at the first line of that file which was read
 * @param column the cell or field, counting from 1, or 0 for the whole line
 */
public record ReadFault(
    @JsonProperty("file") String file,
    @JsonProperty("line") long line,
    @JsonProperty("column") int column,
    @JsonProperty("reason") String reason) {
  /** The same fault, in a range that began after so many lines. */
  public ReadFault after(long lines) {
    return new ReadFault(file, lines + line, column, reason);
  }

  public String describe() {
    return "%s, line %s%s: %s"
        .formatted(file, line, column == 0 ? "" : ", column " + column, reason);
  }
}
