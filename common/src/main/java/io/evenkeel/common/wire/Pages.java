package io.evenkeel.common.wire;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;

/** What a listener shows to browsers, which carry no secret and can change nothing. */
public interface Pages {
  /** The answer to a request. */
  sealed interface Answer {}

  /** Text of a media type. */
  record Document(String type, String text) implements Answer {}

  /** Sends the browser elsewhere. */
  record Redirect(URI to) implements Answer {}

  /** There is no such page, for a reason that is shown as plain text. */
  record Missing(String reason) implements Answer {}

  /** It may block. {@code path} is still percent-encoded. */
  Answer get(InetAddress from, String path) throws IOException;
}
