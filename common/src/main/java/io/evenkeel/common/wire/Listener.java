package io.evenkeel.common.wire;

import java.net.URI;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;

/** An open port. */
public final class Listener implements AutoCloseable {
  private final URI address;
  private final Server server;

  Listener(URI address, Server server) {
    this.address = address;
    this.server = server;
  }

  public URI address() {
    return address;
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
  }
}
