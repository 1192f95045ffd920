package io.evenkeel.client.job;

import io.evenkeel.common.protocol.Failure;

/** The client was asked to stop while it was waiting or copying. */
public final class ClientInterruptedException extends RuntimeException {
  public static final Failure FAILURE = Failure.fatal("Interrupted.");

  ClientInterruptedException() {
    super(FAILURE.message());
  }
}
