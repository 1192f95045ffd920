package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * Why reading stopped.
 *
 * @param line counting from 1, at the first line of that file which was read
 * @param column the cell or field, counting from 1, or 0 for the whole line
 * @param place in a file without lines, where the fault is, such as "row 7, column 'x'". It is
 *     empty for a fault of the whole file
 */
public record ReadFault(
    @JsonProperty("file") String file,
    @JsonProperty("line") long line,
    @JsonProperty("column") int column,
    @JsonProperty("place") @Nullable String place,
    @JsonProperty("reason") String reason) {

  public ReadFault(String file, long line, int column, String reason) {
    this(file, line, column, null, reason);
  }

  /**
   * A fault in a file whose reader knows the row.
   *
   * @param row counting from 1, at the start of the file
   * @param column its name, or empty for the whole row
   */
  public static ReadFault inRow(String file, long row, String column, String reason) {
    return new ReadFault(
        file, 0, 0, "row " + row + (column.isEmpty() ? "" : ", column '" + column + "'"), reason);
  }

  public static ReadFault inFile(String file, String reason) {
    return new ReadFault(file, 0, 0, "", reason);
  }

  /** The same fault, in a range that began after so many lines. */
  public ReadFault after(long lines) {
    return new ReadFault(file, lines + line, column, place, reason);
  }

  public String describe() {
    String where =
        place != null ? place : "line " + line + (column == 0 ? "" : ", column " + column);
    return file + (where.isEmpty() ? "" : ", " + where) + ": " + reason;
  }
}
