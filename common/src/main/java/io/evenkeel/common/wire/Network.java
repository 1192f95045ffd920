package io.evenkeel.common.wire;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.Threads;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.settings.PortRange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.ArrayByteBufferPool;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/** Builds every listener and connection of one application. Its own want its secret. */
public final class Network {
  /** Room for HDFS's longest path with every byte escaped. */
  private static final int LARGEST_WEB_REQUEST_BYTES = 32 << 10;

  private static final int MOST_THREADS = 32;
  private static final int MOST_STREAMS = 112;
  private static final int MOST_WAITING_STREAMS = 512;
  private static final int STREAM_BUFFER_BYTES = 256 << 10;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final int PROBE_MILLIS = 300;

  interface Opener<T> {
    T open(int port) throws IOException;
  }

  private final Secret secret;

  public Network(Secret secret) {
    this.secret = secret;
  }

  /** Listens on the host's own address only, at the first free port of the range. */
  public Listener listen(String name, String host, PortRange ports, Routes routes)
      throws IOException {
    Executor streams = Threads.pool(name + "-stream", MOST_STREAMS, MOST_WAITING_STREAMS);
    Server server = server(name, new RouteHandler(secret, routes, streams));
    return start(
        server, new HttpConfiguration(), secret.tls().map(TlsKey::forListener), host, ports);
  }

  /**
   * Listens for stock HTTP clients, which have no secret: the site decides who gets what. Further
   * connections wait in the system's queue.
   */
  public Listener listenForDownloads(
      String host, PortRange ports, Optional<TlsKey> tls, int mostConnections, Visit.Site site)
      throws IOException {
    Server server = server("serve", new SiteHandler(site));
    server.addBean(new NetworkConnectionLimit(mostConnections, server));
    HttpConfiguration http = new HttpConfiguration();
    // Names may hold % and \, and the site reads each path itself, as it was sent.
    http.setUriCompliance(UriCompliance.UNSAFE);
    http.setRequestHeaderSize(LARGEST_WEB_REQUEST_BYTES);
    http.setMaxResponseHeaderSize(2 * LARGEST_WEB_REQUEST_BYTES);
    return start(server, http, tls.map(TlsKey::forListener), host, ports);
  }

  /** Listens for stock FTP clients, in passive mode only. Further connections are refused. */
  public Listener listenForFtp(
      String host,
      PortRange ports,
      PortRange passivePorts,
      Optional<TlsKey> tls,
      int mostConnections,
      FtpSite site)
      throws IOException {
    FtpPort ftp =
        new FtpPort(site, new FtpChannels(passivePorts, tls.map(TlsKey::forFtp)), mostConnections);
    return atFirstFreePort(host, ports, port -> ftp.open(host, port));
  }

  /** Listens without the secret, for pages that decide for themselves who may see them. */
  public Listener listenForBrowsers(String host, PortRange ports, Optional<TlsKey> tls, Pages pages)
      throws IOException {
    Server server = server("page", new GzipHandler(new PageHandler(pages)));
    return start(server, new HttpConfiguration(), tls.map(TlsKey::forListener), host, ports);
  }

  /** The first of these addresses at which anything listens, or else the first. */
  public static URI firstListening(List<URI> addresses) {
    return addresses.size() == 1
        ? addresses.get(0)
        : addresses.stream().filter(Network::isListening).findFirst().orElse(addresses.get(0));
  }

  private static boolean isListening(URI address) {
    try (Socket probe = new Socket()) {
      probe.connect(new InetSocketAddress(address.getHost(), address.getPort()), PROBE_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Loads what the first calls of these routes need, in the background. That takes about as long as
   * reaching HDFS, which a new process must do first.
   */
  public static void warmUp(List<Route<?, ?>> routes) {
    Threads.daemon(
            "warm-up",
            () -> {
              for (Route<?, ?> route : routes) {
                Json.prepare(route.question());
                Json.prepare(route.answer());
              }
              new Network(Secret.random()).connect().close();
            })
        .start();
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
    return new StreamCaller(start(client), secret, silence);
  }

  private HttpClient start(HttpClient client) {
    client.setSslContextFactory(secret.tls().map(TlsKey::forCaller).orElseGet(NoTls::new));
    client.setExecutor(threads("caller"));
    client.setScheduler(new ScheduledExecutorScheduler("caller-timer", true));
    client.setConnectTimeout(CONNECT_TIMEOUT.toMillis());
    client.setFollowRedirects(false);
    LifeCycle.start(client);
    // These would turn a plain refusal into a protocol error.
    client.getProtocolHandlers().clear();
    return client;
  }

  private static Server server(String name, Handler handler) {
    Server server =
        new Server(threads(name), new ScheduledExecutorScheduler(name + "-timer", true), null);
    server.setHandler(handler);
    return server;
  }

  private static Listener start(
      Server server,
      HttpConfiguration http,
      Optional<SslContextFactory.Server> tls,
      String host,
      PortRange ports)
      throws IOException {
    http.setSendServerVersion(false);
    // Jetty would otherwise add one that wants the host's name in the certificate.
    http.addCustomizer(new SecureRequestCustomizer(false));
    ServerConnector connector =
        new ServerConnector(
            server,
            1,
            1,
            AbstractConnectionFactory.getFactories(
                tls.orElse(null), new HttpConnectionFactory(http)));
    connector.setHost(host);
    connector.setAcceptQueueSize(1024);
    URI address =
        atFirstFreePort(
            host,
            ports,
            port -> {
              connector.setPort(port);
              connector.open();
              return address(tls.isPresent() ? "https" : "http", host, connector.getLocalPort());
            });
    server.addConnector(connector);
    LifeCycle.start(server);
    return new Listener(address, () -> LifeCycle.stop(server));
  }

  static URI address(String scheme, String host, int port) {
    try {
      return new URI(scheme, null, host, port, "/", null, null);
    } catch (URISyntaxException e) {
      throw new JobFailedException("The host name " + host + " cannot stand in a URI", e);
    }
  }

  static <T> T atFirstFreePort(String host, PortRange ports, Opener<T> opener) throws IOException {
    for (int port = ports.first(); ; port++) {
      try {
        return opener.open(port);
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

  /** Jetty's own default reads the system's trust store, which takes a quarter of a second. */
  private static final class NoTls extends SslContextFactory.Client {
    @Override
    protected void doStart() {}

    @Override
    protected void doStop() {}
  }
}
