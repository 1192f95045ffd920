package io.evenkeel.appmaster.page;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** What a listener shows to browsers, which carry no secret and can change nothing. */
public interface Pages {
  /**
   * A request for a page.
   *
   * @param user as YARN's proxy names them, which only the proxy can be trusted to do
   * @param path still percent-encoded
   */
  record Query(InetAddress from, @Nullable String user, String path) {}

  /** The answer to a request. */
  sealed interface Answer {}

  /** Text of a media type. */
  record Document(String type, String text) implements Answer {}

  /** Sends the browser elsewhere. */
  record Redirect(URI to) implements Answer {}

  /** There is no such page, for a reason that is shown as plain text. */
  record Missing(String reason) implements Answer {}

  /** This user may not see it, for a reason that is shown as plain text. */
  record Forbidden(String reason) implements Answer {}

  /** It may block. */
  Answer get(Query request) throws IOException;
}
