package io.evenkeel.shell.command;

import com.fasterxml.jackson.annotation.JsonProperty;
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
    @JsonProperty("results") URI results,
    @JsonProperty("runId") String runId,
    @JsonProperty("retries") int retries,
    @JsonProperty("timeoutMillis") long timeoutMillis,
    @JsonProperty("files") List<ShippedFile> files,
    @JsonProperty("inPlace") boolean inPlace) {

  /** A file for each command's working directory. */
  public record ShippedFile(
      @JsonProperty("name") String name, @JsonProperty("executable") boolean executable) {}

  public RunOptions {
    files = List.copyOf(files);
  }
}
