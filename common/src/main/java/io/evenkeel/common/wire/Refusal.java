package io.evenkeel.common.wire;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.protocol.Failure;
import java.io.IOException;

/** Why a stock client gets no bytes, or no more. The message is for the person behind it. */
public final class Refusal extends IOException {
  /** Each protocol's code for it. */
  public enum Kind {
    MALFORMED(400, 501),
    FORBIDDEN(403, 550),
    MISSING(404, 550),
    CHANGED(410, 550),
    BROKEN(500, 451),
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
