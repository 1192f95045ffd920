package io.evenkeel.common.wire;

import io.evenkeel.common.Threads;
import io.evenkeel.common.settings.PortRange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/** Builds every listener and connection of one application, each guarded by its secret. */
public final class Network {
  static final int LARGEST_MESSAGE_BYTES = 16 << 20;

  private static final int MOST_THREADS = 32;
  private static final int MOST_STREAMS = 112;
  private static final int MOST_WAITING_STREAMS = 512;
  private static final int STREAM_BUFFER_BYTES = 256 << 10;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

  private final Secret secret;

  public Network(Secret secret) {
    this.secret = secret;
  }

  /** Listens on the host's own address only, at the first free port of the range. */
  public Listener listen(String name, String host, PortRange ports, Routes routes)
      throws IOException {
    Executor streams = Threads.pool(name + "-stream", MOST_STREAMS, MOST_WAITING_STREAMS);
    return listen(name, host, ports, new RouteHandler(secret, routes, streams));
  }

  /** The same without the secret, for pages that decide for themselves who may see them. */
  public Listener listenForBrowsers(String name, String host, PortRange ports, Pages pages)
      throws IOException {
    return listen(name, host, ports, new GzipHandler(new PageHandler(pages)));
  }

  /** Whether anything listens at this address. */
  public static boolean isListening(URI address) {
    try (Socket probe = new Socket()) {
      probe.connect(
          new InetSocketAddress(address.getHost(), address.getPort()),
          (int) CONNECT_TIMEOUT.toMillis());
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static Listener listen(String name, String host, PortRange ports, Handler handler)
      throws IOException {
    Server server =
        new Server(threads(name), new ScheduledExecutorScheduler(name + "-timer", true), null);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
    connector.setHost(host);
    connector.setAcceptQueueSize(1024);
    bind(connector, host, ports);
    server.addConnector(connector);
    server.setHandler(handler);
    LifeCycle.start(server);
    try {
      return new Listener(
          new URI("http", null, host, connector.getLocalPort(), "/", null, null), server);
    } catch (URISyntaxException e) {
      LifeCycle.stop(server);
      throw new IOException("The host name " + host + " cannot stand in a URI", e);
    }
  }

  public Caller connect() {
    return new Caller(start(new HttpClient()), secret);
  }

  /** A call of this caller fails when no byte has come for the time of {@code silence}. */
  public StreamCaller connectForStreams(Duration silence) {
    HttpClient client = new HttpClient();
    // The default pool keeps no buffer of this size.
    client.setByteBufferPool(
        new ArrayByteBufferPool.Quadratic(0, STREAM_BUFFER_BYTES, 2 * MOST_STREAMS));
    client.setResponseBufferSize(STREAM_BUFFER_BYTES);
    client.setMaxConnectionsPerDestination(MOST_WAITING_STREAMS);
    client.setIdleTimeout(silence.toMillis());
    return new StreamCaller(start(client), secret);
  }

  private static HttpClient start(HttpClient client) {
    client.setExecutor(threads("caller"));
    client.setScheduler(new ScheduledExecutorScheduler("caller-timer", true));
    client.setConnectTimeout(CONNECT_TIMEOUT.toMillis());
    client.setFollowRedirects(false);
    LifeCycle.start(client);
    // These would turn a plain refusal into a protocol error.
    client.getProtocolHandlers().clear();
    return client;
  }

  private static void bind(ServerConnector connector, String host, PortRange ports)
      throws IOException {
    for (int port = ports.first(); ; port++) {
      connector.setPort(port);
      try {
        connector.open();
        return;
      } catch (IOException e) {
        if (port == ports.last()) {
          throw new IOException("Cannot listen on " + host + " at any port in " + ports, e);
        }
      }
    }
  }

  private static QueuedThreadPool threads(String name) {
    QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 2);
    threads.setName(name);
    threads.setDaemon(true);
    threads.setReservedThreads(0);
    threads.setStopTimeout(0);
    return threads;
  }
}
