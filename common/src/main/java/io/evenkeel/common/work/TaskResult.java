package io.evenkeel.common.work;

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
    long bytesRead,
    long bytesWritten,
    @Nullable Exit exit,
    @Nullable SparsePart sparsePart,
    @Nullable Parsed parsed) {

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
