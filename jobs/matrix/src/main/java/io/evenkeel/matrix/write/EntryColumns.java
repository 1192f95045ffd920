package io.evenkeel.matrix.write;

import java.util.List;

/**
 * The columns of a list of entries.
 *
 * @param names for the row, the column, any rank, and the value
 * @param ranked whether it has each entry's place in its row, in a format with named columns
 */
public record EntryColumns(List<String> names, boolean ranked) {
  public static final EntryColumns ENTRIES =
      new EntryColumns(List.of("row", "column", "value"), false);
}
