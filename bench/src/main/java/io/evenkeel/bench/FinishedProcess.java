package io.evenkeel.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** A command that succeeded. */
public record FinishedProcess(String output, long startNanos, long endNanos) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The time of the whole command. */
  public double seconds() {
    return (endNanos - startNanos) / 1e9;
  }

  public JsonNode json() throws IOException {
    return JSON.readTree(output);
  }

  /** The time that the command itself reports for its work, as {@code --json} does. */
  public double jobSeconds() throws IOException {
    return json().required("seconds").asDouble();
  }
}
