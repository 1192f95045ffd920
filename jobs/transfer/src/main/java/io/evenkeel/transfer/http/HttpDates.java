package io.evenkeel.transfer.http;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.jetty.http.DateGenerator;
import org.eclipse.jetty.http.HttpDateTime;

/** Times in HTTP's headers, as seconds since 1970. */
public final class HttpDates {
  private HttpDates() {}

  public static String format(long seconds) {
    return DateGenerator.formatDate(Instant.ofEpochSecond(seconds));
  }

  /** Reads any of the three forms of RFC 9110. */
  public static Optional<Long> parse(String text) {
    try {
      return Optional.of(HttpDateTime.parse(text).toEpochSecond());
    } catch (IllegalArgumentException | DateTimeException e) {
      return Optional.empty();
    }
  }
}
