package io.evenkeel.matrix.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.spi.ReadFault;
import io.evenkeel.formats.spi.ReadResult;
import io.evenkeel.matrix.shuffle.RunSorter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@link ReadResult} of an attempt, and what it stored.
 *
 * @param columnIds with {@code blocks}, only for entries that have ids
 * @param runs the sparse entries that were written, mirrored ones included
 * @param columnsSeen from the least of their columns to past the greatest, or null without any
 */
record ParseResult(
    @JsonProperty("lines") long lines,
    @JsonProperty("records") long records,
    @JsonProperty("emptyRows") long emptyRows,
    @JsonProperty("droppedRows") long droppedRows,
    @JsonProperty("warnings") List<String> warnings,
    @JsonProperty("rowIds") IdWriter.WrittenIds rowIds,
    @JsonProperty("columnIds") IdWriter.WrittenIds columnIds,
    @JsonProperty("blocks") List<EntryBlocks.Block> blocks,
    @JsonProperty("runs") RunSorter.Written runs,
    @JsonProperty("columnsSeen") @Nullable Range columnsSeen,
    @JsonProperty("fault") @Nullable ReadFault fault) {
  static final TaskResult.Key<ParseResult> KEY = new TaskResult.Key<>("parsed", ParseResult.class);
}
