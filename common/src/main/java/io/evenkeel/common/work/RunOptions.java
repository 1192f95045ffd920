package io.evenkeel.common.work;

import java.net.URI;
import java.util.List;

/**
 * What all the commands of a run share.
 *
 * @param runId names the run's claim on the results directory
 * @param timeoutMillis for each try, or 0 for no limit
 * @param inPlace whether commands run in the worker's own directory instead of a new one
 */
public record RunOptions(
    URI results,
    String runId,
    int retries,
    long timeoutMillis,
    List<ShippedFile> files,
    boolean inPlace) {

  /** A file for each command's working directory. */
  public record ShippedFile(String name, boolean executable) {}

  public RunOptions {
    files = List.copyOf(files);
  }
}
