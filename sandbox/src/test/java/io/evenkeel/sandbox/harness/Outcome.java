package io.evenkeel.sandbox.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

/** What a command did. */
public record Outcome(String commandLine, int status, String stdout, String stderr) {

  public Outcome assertSuccess() {
    return assertStatus(0);
  }

  public Outcome assertStatus(int expected) {
    assertThat(status).as("%s", this).isEqualTo(expected);
    return this;
  }

  /** Standard output, which must be one JSON object and nothing else. */
  public JsonNode json() {
    try {
      JsonNode json =
          new ObjectMapper()
              .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readTree(stdout);
      assertThat(json.isObject()).as("a JSON object from %s", this).isTrue();
      return json;
    } catch (JsonProcessingException e) {
      throw new AssertionError("No JSON from " + this, e);
    }
  }

  @Override
  public String toString() {
    return commandLine + "\nstatus: " + status + "\nstdout:\n" + stdout + "\nstderr:\n" + stderr;
  }
}
