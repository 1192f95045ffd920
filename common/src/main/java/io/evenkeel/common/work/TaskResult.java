package io.evenkeel.common.work;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.matrix.SparsePart;
import org.jspecify.annotations.Nullable;

/**
 * What a finished attempt reports. Its output is found by the attempt's id.
 *
 * @param exit if the task was a program
 * @param sparsePart if it wrote rows of a sparse matrix
 * @param parsed if it read text
 */
public record TaskResult(
    @JsonProperty("bytesRead") long bytesRead,
    @JsonProperty("bytesWritten") long bytesWritten,
    @JsonProperty("exit") @Nullable Exit exit,
    @JsonProperty("sparsePart") @Nullable SparsePart sparsePart,
    @JsonProperty("parsed") @Nullable Parsed parsed) {

  public TaskResult(long bytesRead, long bytesWritten) {
    this(bytesRead, bytesWritten, null, null, null);
  }

  public TaskResult(long bytesRead, long bytesWritten, Exit exit) {
    this(bytesRead, bytesWritten, exit, null, null);
  }

  public TaskResult(long bytesRead, long bytesWritten, SparsePart sparsePart) {
    this(bytesRead, bytesWritten, null, sparsePart, null);
  }

  public TaskResult(long bytesRead, long bytesWritten, Parsed parsed) {
    this(bytesRead, bytesWritten, null, null, parsed);
  }
}
