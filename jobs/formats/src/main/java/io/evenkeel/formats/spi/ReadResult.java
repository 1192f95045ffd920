package io.evenkeel.formats.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a range of a split held. A fault is reported and not thrown, because only the master can
 * tell its line, and whether it is the first. The sink counts NaNs and columns itself.
 *
 * @param lines those passed in the last file, data or not. Only a fault's place depends on them
 * @param records rows of a table, or entries of a list, that were given to the sink
 * @param emptyRows those skipped because all their cells were empty
 * @param droppedRows those left out by {@code --missing drop}. Their sum becomes a warning
 * @param warnings whole sentences for the user, who sees the first few that differ
 */
public record ReadResult(
    long bytesRead,
    long lines,
    long records,
    long emptyRows,
    long droppedRows,
    List<String> warnings,
    @Nullable ReadFault fault) {

  public ReadResult(
      long bytesRead, long lines, long records, long emptyRows, @Nullable ReadFault fault) {
    this(bytesRead, lines, records, emptyRows, 0, List.of(), fault);
  }
}
