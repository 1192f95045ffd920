package io.evenkeel.transfer.http;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseBody;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an HTTP client is to get: a short text, or else the bytes of a file.
 *
 * @param text is plain unless the headers say otherwise
 */
public record HttpResponse(
    @JsonProperty("status") int status,
    @JsonProperty("headers") Map<String, String> headers,
    @JsonProperty("text") String text,
    @JsonProperty("body") @Nullable ResponseBody body) {
  private static final String RETRY_SECONDS = "5";

  public static HttpResponse of(int status, Map<String, String> headers, String text) {
    return new HttpResponse(status, headers, text, null);
  }

  public static HttpResponse refusing(DownloadException why) {
    boolean busy = why.kind() == DownloadException.Kind.BUSY;
    return of(
        why.kind().httpCode(),
        busy ? Map.of("Retry-After", RETRY_SECONDS) : Map.of(),
        why.reason() + "\n");
  }
}
