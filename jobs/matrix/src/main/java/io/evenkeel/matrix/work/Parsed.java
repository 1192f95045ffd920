package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.TaskResult;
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
    @JsonProperty("lines") long lines,
    @JsonProperty("records") long records,
    @JsonProperty("emptyRows") long emptyRows,
    @JsonProperty("idBytes") long idBytes,
    @JsonProperty("longestId") int longestId,
    @JsonProperty("sparseEntries") long sparseEntries,
    @JsonProperty("sampledRows") List<Integer> sampledRows,
    @JsonProperty("fault") @Nullable Fault fault) {
  public static final TaskResult.Key<Parsed> KEY = new TaskResult.Key<>("parsed", Parsed.class);

  /**
   * Why it stopped.
   *
   * @param line counting from 1, at the first line of that file which the attempt read
   */
  public record Fault(
      @JsonProperty("file") String file,
      @JsonProperty("line") long line,
      @JsonProperty("column") int column,
      @JsonProperty("reason") String reason) {}

  public Parsed {
    sampledRows = List.copyOf(sampledRows);
  }
}
