package io.evenkeel.transfer.http;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import java.util.Optional;

/**
 * What an HTTP client asked for.
 *
 * @param path as it was sent, with nothing decoded or resolved
 * @param headers by their names in lower case
 * @param client its address
 */
public record HttpRequest(
    @JsonProperty("method") String method,
    @JsonProperty("path") String path,
    @JsonProperty("query") String query,
    @JsonProperty("headers") Map<String, String> headers,
    @JsonProperty("client") String client) {
  public HttpRequest {
    headers = Map.copyOf(headers);
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  /** The path holds a link's token, which must stay out of logs. */
  @Override
  public String toString() {
    return method + " from " + client;
  }
}
