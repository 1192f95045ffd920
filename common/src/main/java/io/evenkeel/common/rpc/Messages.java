package io.evenkeel.common.rpc;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.Failure;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.TimeoutException;

/** The limit on a message's size, and the words for a call that got no answer. */
final class Messages {
  static final int MAX_BYTES = 16 << 20;

  private Messages() {}

  /**
   * The JSON of a call or of its answer.
   *
   * @throws JobFailedException if the other side would refuse it, so that nobody tries again
   */
  static byte[] encode(String path, Object message) {
    byte[] json = Json.write(message);
    if (json.length > MAX_BYTES) {
      throw tooLarge(path, json.length);
    }
    return json;
  }

  static JobFailedException tooLarge(String path, long bytes) {
    return new JobFailedException(
        "A message of %s has %s bytes, past the limit of %s for one message."
            .formatted(path, Quantities.number(bytes), Quantities.bytes(MAX_BYTES)));
  }

  /** For a call that failed after its connection had been made. */
  static IOException broken(URI listener, Throwable cause) {
    String reason;
    if (cause instanceof TimeoutException) {
      reason = " fell silent";
    } else if (cause instanceof EOFException || cause instanceof ClosedChannelException) {
      // Jetty's own words for a closed connection are a dump of its state.
      reason = " broke off its answer";
    } else {
      reason = " broke off its answer: " + Failure.causeOf(cause);
    }
    return new IOException(listener + reason, cause);
  }
}
