package io.evenkeel.transfer.download;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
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
    @JsonProperty("id") String id,
    @JsonProperty("started") String started,
    @JsonProperty("protocol") String protocol,
    @JsonProperty("client") String client,
    @JsonProperty("link") String link,
    @JsonProperty("path") String path,
    @JsonProperty("offset") long offset,
    @JsonProperty("length") long length,
    @JsonProperty("worker") @Nullable String worker,
    @JsonProperty("state") State state,
    @JsonProperty("sentBytes") long sentBytes,
    @JsonProperty("seconds") double seconds,
    @JsonProperty("reason") @Nullable String reason) {
  /** Every download begins as active, and then takes one of the other states for good. */
  public enum State {
    ACTIVE("active"),
    COMPLETE("complete"),
    /** The client left or stalled, or its link was revoked. */
    INTERRUPTED("interrupted"),
    /** The file could not be read or has changed, or the worker was lost. */
    FAILED("failed"),
    /** There was no slot for it. */
    REFUSED("refused");

    private final String word;

    State(String word) {
      this.word = word;
    }

    @JsonValue
    public String word() {
      return word;
    }
  }

  public Download with(ResponseTask.Progress progress, double secondsSoFar) {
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
