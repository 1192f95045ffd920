package io.evenkeel.formats.spi;

import java.util.List;
import java.util.Optional;

/**
 * What the user has said about a table. Whatever is left open is told from its first lines.
 *
 * @param skippedLines at the top, whatever they hold
 * @param idColumns names or, counting from 1, numbers; a table takes the first that it has
 */
public record TableOptions(
    Optional<Boolean> header,
    Optional<Character> delimiter,
    Optional<Character> decimalMark,
    long skippedLines,
    List<String> idColumns) {
  public static final TableOptions NONE =
      new TableOptions(Optional.empty(), Optional.empty(), Optional.empty(), 0, List.of());

  public TableOptions {
    idColumns = List.copyOf(idColumns);
  }
}
