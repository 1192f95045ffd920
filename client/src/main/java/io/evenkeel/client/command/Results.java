package io.evenkeel.client.command;

import java.util.LinkedHashMap;
import java.util.Map;

/** The start of the {@code --json} object of a command that runs no job. */
final class Results {
  private Results() {}

  static Map<String, Object> succeeded(String applicationId) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("status", "succeeded");
    json.put("applicationId", applicationId);
    return json;
  }
}
