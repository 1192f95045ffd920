package io.evenkeel.formats.spi;

import org.jspecify.annotations.Nullable;

/**
 * What a range of a split held. A fault is reported and not thrown, because only the master can
 * tell its line, and whether it is the first.
 *
 * @param lines those passed in the last file, data or not
 * @param records rows of a table, or entries of a list
 * @param emptyRows those skipped because all their cells were empty
 */
public record ReadResult(
    long bytesRead, long lines, long records, long emptyRows, @Nullable ReadFault fault) {}
