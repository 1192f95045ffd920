package io.evenkeel.formats.parquet;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.io.PinnedFile;

/**
 * One file of a table. Its units are equal slices of the rows of each row group.
 *
 * @param name as the user knows it, even once it has been uploaded
 * @param firstRow how many rows the parts before it have
 * @param groups the row groups that have rows
 * @param slices the units in each of them
 * @param seconds what decoding the selected columns should take
 */
record ParquetPart(
    @JsonProperty("name") String name,
    @JsonProperty("file") PinnedFile file,
    @JsonProperty("firstRow") long firstRow,
    @JsonProperty("rows") long rows,
    @JsonProperty("groups") int groups,
    @JsonProperty("slices") int slices,
    @JsonProperty("seconds") double seconds) {

  long units() {
    return (long) groups * slices;
  }

  ParquetPart copiedTo(PinnedFile copy) {
    return new ParquetPart(name, copy, firstRow, rows, groups, slices, seconds);
  }

  ParquetPart sliced(int count) {
    return new ParquetPart(name, file, firstRow, rows, groups, count, seconds);
  }
}
