package io.evenkeel.common.rpc;

import java.net.URI;

/** An open port. */
public final class Listener implements AutoCloseable {
  private final URI address;
  private final Runnable stop;

  public Listener(URI address, Runnable stop) {
    this.address = address;
    this.stop = stop;
  }

  public URI address() {
    return address;
  }

  @Override
  public void close() {
    stop.run();
  }
}
