package io.evenkeel.transfer.gateway;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Threads;
import io.evenkeel.common.display.PageTable;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.lease.LeaseScheduler;
import io.evenkeel.common.rpc.ListeningPort;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.TlsKey;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.service.MasterService;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.DownloadLimits;
import io.evenkeel.transfer.download.ResponseExecutor;
import io.evenkeel.transfer.ftp.FtpListener;
import io.evenkeel.transfer.http.HttpListener;
import io.evenkeel.transfer.settings.TransferSettings;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one directory to HTTP and FTP clients, from the master and its workers. */
public final class Gateway implements MasterService {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private static final int CALL_THREADS = 16;
  private static final double UPDATE_SECONDS = 0.25;

  /**
   * What a gateway is given.
   *
   * @param log takes the lines of the download log
   */
  public record Config(
      URI directory,
      String host,
      int masterAttempt,
      Configuration configuration,
      DownloadLimits limits,
      StagingDirectory staging,
      RpcFactory network,
      Consumer<String> log) {
    /** In a master's container, whose logging gives downloads a file of their own. */
    public static Config of(URI directory, ContainerContext context, StagingDirectory staging) {
      return new Config(
          directory,
          context.host(),
          context.masterAttempt(),
          context.configuration(),
          DownloadLimits.in(context.configuration()),
          staging,
          new RpcFactory(context.secret()),
          LoggerFactory.getLogger("io.evenkeel.downloads")::info);
    }
  }

  private interface BlockingCall<A> {
    A answer() throws IOException;
  }

  private final String directory;
  private final boolean uncertified;
  private final LinkSigner signer;
  private final LinkUrls urls;
  private final ServedDirectory served;

  private final WorkerSelector selector;
  private final RelayFetcher relayFetcher;
  private final DownloadManager downloads;
  private final HttpGateway http;
  private final ListeningPort httpPort;
  private final ListeningPort ftpPort;
  private final RpcClient workers;

  private final ResponseExecutor listings;
  private final ExecutorService calls = Threads.pool("serve-call", CALL_THREADS);
  private double updatedAt = Double.NEGATIVE_INFINITY;

  private Gateway(Config config, EventLoop loop, LeaseScheduler slots) throws IOException {
    Configuration configuration = config.configuration();
    DownloadLimits limits = config.limits();
    directory = FileSystems.display(config.directory());
    signer = new LinkSigner(config.staging(), Clock.systemUTC());
    urls = new LinkUrls(signer);
    served =
        new ServedDirectory(
            config.directory(), config.staging().path().toUri(), new FileSystems(configuration));
    selector = new WorkerSelector(slots.openSession("downloads"), loop);
    workers = config.network().connect(TransferSettings.STALL_TIMEOUT.in(configuration));

    relayFetcher = new RelayFetcher(slots.openSession("relay"), workers, loop);
    listings = new ResponseExecutor("listing", limits);
    ReadAhead readAhead = new ReadAhead(relayFetcher, Runtime.getRuntime().maxMemory() / 4);
    downloads = new DownloadManager(config, signer, selector, readAhead);
    Optional<TlsKey> tls = GatewayCertificate.staged(config.staging());
    uncertified = tls.filter(key -> !key.covers(config.host())).isPresent();
    CompletableFuture<URI> address = new CompletableFuture<>();
    Optional<WorkerSelector> redirects =
        TransferSettings.SERVE_BY_RELAY.in(configuration)
            ? Optional.empty()
            : Optional.of(selector);
    http = new HttpGateway(urls, served, downloads, listings, redirects, address);
    try {
      httpPort =
          HttpListener.open(
              config.host(),
              PortRange.onNode(TransferSettings.SERVE_HTTP_PORTS, configuration),
              tls,
              limits.httpConnections(),
              http);
      address.complete(httpPort.address());
      ftpPort =
          FtpListener.open(
              config.host(),
              PortRange.onNode(TransferSettings.SERVE_FTP_PORTS, configuration),
              TransferSettings.SERVE_PASSIVE_PORTS.in(configuration),
              tls,
              limits.ftpConnections(),
              (user, password, client) ->
                  new FtpGateway(urls, served, downloads, listings, user, password, client));
    } catch (IOException e) {
      throw new IOException(
          e.getMessage()
              + ". Widen "
              + TransferSettings.SERVE_HTTP_PORTS.key()
              + " or "
              + TransferSettings.SERVE_FTP_PORTS.key(),
          e);
    }
    LOG.info("Serving {} at {} and {}", directory, httpPort.address(), ftpPort.address());
  }

  /**
   * Opens the gateway's ports, and adds the calls of the owner and of the workers to the routes.
   */
  public static MasterService start(
      Config config, RouteTable routes, EventLoop loop, LeaseScheduler slots) throws IOException {
    Gateway gateway = new Gateway(config, loop, slots);
    gateway.addTo(routes);
    return gateway;
  }

  private void addTo(RouteTable routes) {
    routes
        .add(GatewayRoutes.LINK, request -> call(() -> link(request)))
        .add(GatewayRoutes.REVOKE, none -> call(this::revoke))
        .add(GatewayRoutes.FORWARD, forwarded -> call(() -> http.answer(forwarded)))
        .add(
            GatewayRoutes.REPORT,
            report -> CompletableFuture.completedFuture(downloads.onReport(report)));
  }

  @Override
  public void step() {
    relayFetcher.step();
    if (MonotonicClock.seconds() - updatedAt >= UPDATE_SECONDS) {
      updatedAt = MonotonicClock.seconds();
      selector
          .step()
          .forEach(id -> downloads.abandon(id, Download.State.FAILED, "Its worker fell silent."));
    }
  }

  @Override
  public GatewayStatus status() {
    return downloads.status(directory, httpPort.address(), ftpPort.address());
  }

  @Override
  public List<PageTable> tables() {
    return List.of(DownloadTable.of(status()));
  }

  @Override
  public List<MetricSample> metrics() {
    GatewayStatus status = status();
    return List.of(
        new MetricSample("downloads_active", "Running or waiting.", false, status.active().size()),
        new MetricSample("downloads_completed", "Sent whole.", true, (double) status.completed()),
        new MetricSample(
            "downloads_sent_bytes",
            "By those that have ended.",
            true,
            (double) status.sentBytes()));
  }

  @Override
  public void close() {
    downloads.close();
    listings.close();
    httpPort.close();
    ftpPort.close();
    workers.close();
  }

  private GatewayRoutes.Link link(GatewayRoutes.LinkRequest request) throws IOException {
    try {
      ServedPath path = served.pathOf(request.path());
      SourceEntry entry = served.find(path);
      if (request.form() == GatewayRoutes.Form.METALINK
          && (entry.directory() || !Metalink.canName(entry.name()))) {
        throw new BadInputException(
            path
                + (entry.directory() ? " is a directory" : " has a control character in its name")
                + ", which a Metalink cannot describe. Leave out --metalink.");
      }
      LinkClaims.Pin pin = entry.directory() ? null : LinkClaims.Pin.of(entry.file());
      LinkClaims claims = signer.issue(path, pin, request.lifetimeSeconds());
      String url =
          switch (request.form()) {
            case HTTP -> urls.http(httpPort.address(), claims, path, entry);
            case METALINK -> urls.metalink(httpPort.address(), claims);
            case FTP -> urls.ftp(ftpPort.address(), claims);
          };
      LOG.info(
          "Link {} grants {} until {}",
          claims.name(),
          Json.tree(path.toString()),
          claims.expires());
      return new GatewayRoutes.Link(
          url,
          claims.name(),
          claims.expires().toString(),
          entry.directory(),
          entry.file().open(),
          uncertified);
    } catch (DownloadException e) {
      throw new BadInputException(e.reason(), e);
    }
  }

  private Route.Empty revoke() throws IOException {
    signer.revokeAll();
    LOG.info("Every link has been revoked");

    return new Route.Empty();
  }

  /** These wait for the NameNode, which the control port's own threads must not. */
  private <A> CompletableFuture<A> call(BlockingCall<A> call) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return call.answer();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        calls);
  }
}
