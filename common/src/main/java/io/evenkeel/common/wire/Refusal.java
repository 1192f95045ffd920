package io.evenkeel.common.wire;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;

/** Why a stock client gets no bytes, or no more. The message is for the person behind it. */
public final class Refusal extends IOException {
  /** Each protocol's code for it. */
  public enum Kind {
    @JsonProperty("MALFORMED")
    MALFORMED(400, 501),
    @JsonProperty("FORBIDDEN")
    FORBIDDEN(403, 550),
    @JsonProperty("MISSING")
    MISSING(404, 550),
    @JsonProperty("CHANGED")
    CHANGED(410, 550),
    @JsonProperty("BROKEN")
    BROKEN(500, 451),
    @JsonProperty("BUSY")
    BUSY(503, 450);

    final int http;
    final int ftp;

    Kind(int http, int ftp) {
      this.http = http;
      this.ftp = ftp;
    }
  }

  private final Kind kind;

  public Refusal(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Refusal(Kind kind, String message, Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** Anything but a refusal is the server's fault. */
  public static Refusal of(Throwable thrown) {
    return thrown instanceof Refusal refusal
        ? refusal
        : new Refusal(Kind.BROKEN, Failure.of(thrown).message(), thrown);
  }

  public Kind kind() {
    return kind;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
