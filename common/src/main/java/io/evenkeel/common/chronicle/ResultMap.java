package io.evenkeel.common.chronicle;

import io.evenkeel.common.work.Region;
import java.util.List;

/** Which worker did which part of a whole that runs from 0 to {@code extent}. */
public record ResultMap(String title, Region.Unit unit, long extent, List<Piece> pieces) {
  /**
   * One task's part, or that of several in a row.
   *
   * @param worker that did it or, if it is {@code mixed}, its largest part
   * @param task the first one, in words
   */
  public record Piece(
      long from, long to, String worker, String task, int tasks, boolean mixed, boolean done) {}

  public ResultMap {
    pieces = List.copyOf(pieces);
  }
}
