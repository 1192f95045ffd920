package io.evenkeel.common.rpc;

import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.net.URI;

/** No connection could be made, so the server never saw the call. */
public final class UnreachableException extends IOException {
  UnreachableException(URI server, Throwable cause) {
    super("Cannot reach " + server + ": " + Failure.causeOf(cause), cause);
  }
}
