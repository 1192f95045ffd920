package io.evenkeel.matrix.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.spi.ReadFault;
import io.evenkeel.formats.spi.ReadResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@link ReadResult} of an attempt, and what it stored.
 *
 * @param sparseEntries those that were written, mirrored ones included
 */
public record ParseResult(
    @JsonProperty("lines") long lines,
    @JsonProperty("records") long records,
    @JsonProperty("emptyRows") long emptyRows,
    @JsonProperty("droppedRows") long droppedRows,
    @JsonProperty("warnings") List<String> warnings,
    @JsonProperty("rowIds") IdWriter.Part rowIds,
    @JsonProperty("sparseEntries") long sparseEntries,
    @JsonProperty("sampledRows") List<Integer> sampledRows,
    @JsonProperty("fault") @Nullable ReadFault fault) {
  public static final TaskResult.Key<ParseResult> KEY =
      new TaskResult.Key<>("parsed", ParseResult.class);

  public ParseResult {
    sampledRows = List.copyOf(sampledRows);
  }
}
