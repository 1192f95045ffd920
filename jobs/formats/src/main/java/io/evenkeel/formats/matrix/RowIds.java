package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.io.PartedFile;

/**
 * The names of a table's rows, each followed by a line feed.
 *
 * @param longest the bytes in the longest
 */
public record RowIds(@JsonProperty("file") PartedFile file, @JsonProperty("longest") int longest) {}
