package io.evenkeel.common.format;

import io.evenkeel.common.files.PartedFile;

/**
 * The names of a table's rows, each followed by a line feed.
 *
 * @param longest the bytes in the longest
 */
public record RowIds(PartedFile file, int longest) {}
