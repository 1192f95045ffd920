package io.evenkeel.common.serve;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One request for a file's bytes, as the log and the status give it.
 *
 * @param link the id of the link that was used, which is no secret
 * @param length the bytes that were asked for
 * @param worker the one that sends to the client, or null if the master relays
 * @param sentBytes handed to the client's connection
 * @param reason why it ended, unless it was complete
 */
public record Download(
    String id,
    String started,
    String protocol,
    String client,
    String link,
    String path,
    long offset,
    long length,
    @Nullable String worker,
    State state,
    long sentBytes,
    double seconds,
    @Nullable String reason) {
  /** Every download begins as active, and then takes one of the other states for good. */
  public enum State {
    ACTIVE,
    COMPLETE,
    /** The client left or stalled, or its link was revoked. */
    INTERRUPTED,
    /** The file could not be read or has changed, or the worker was lost. */
    FAILED,
    /** There was no place for it. */
    REFUSED;

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Download with(Passage.Progress progress, double secondsSoFar) {
    return new Download(
        id,
        started,
        protocol,
        client,
        link,
        path,
        offset,
        length,
        worker,
        progress.state(),
        progress.sentBytes(),
        secondsSoFar,
        progress.reason());
  }
}
