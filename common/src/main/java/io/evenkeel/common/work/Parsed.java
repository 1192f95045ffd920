package io.evenkeel.common.work;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt found in its text. A fault is reported and not thrown, because only the master
 * can tell its line, and whether it is the first.
 *
 * @param records rows of a table, or lines of data in a Matrix Market file
 * @param sparseEntries those that were written, mirrored ones included
 */
public record Parsed(
    long lines,
    long records,
    long emptyRows,
    long idBytes,
    int longestId,
    long sparseEntries,
    List<Integer> sampledRows,
    @Nullable Fault fault) {

  /**
   * Why it stopped.
   *
   * @param line counting from 1, at the first line of that file which the attempt read
   */
  public record Fault(String file, long line, int column, String reason) {}

  public Parsed {
    sampledRows = List.copyOf(sampledRows);
  }
}
