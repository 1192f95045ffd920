package io.evenkeel.appmaster.serve;

import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.master.EventLoop;
import io.evenkeel.appmaster.master.Service;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.Timing;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Threads;
import io.evenkeel.common.export.DataRoutes;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.protocol.LiveClock;
import io.evenkeel.common.serve.Download;
import io.evenkeel.common.serve.Limits;
import io.evenkeel.common.serve.ServeRoutes;
import io.evenkeel.common.serve.Serving;
import io.evenkeel.common.serve.Turnstile;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.wire.Listener;
import io.evenkeel.common.wire.Network;
import io.evenkeel.common.wire.Refusal;
import io.evenkeel.common.wire.Route;
import io.evenkeel.common.wire.Routes;
import io.evenkeel.common.wire.StreamCaller;
import io.evenkeel.common.wire.TlsKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Clock;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one directory to stock HTTP and FTP clients, from the master and its workers. */
public final class Gateway implements Service, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final int FETCH_THREADS = 32;
  private static final int CALL_THREADS = 16;
  private static final double REVIEW_SECONDS = 0.25;

  /**
   * What a gateway is given.
   *
   * @param log takes the lines of the download log
   */
  public record Setup(
      URI directory,
      String host,
      Configuration configuration,
      Limits limits,
      StagingDirectory staging,
      Network network,
      Consumer<String> log) {
    /** In a master's container, whose logging gives downloads a file of their own. */
    public static Setup of(URI directory, ContainerContext context, StagingDirectory staging) {
      return new Setup(
          directory,
          context.host(),
          context.configuration(),
          Limits.in(context.configuration()),
          staging,
          new Network(context.secret()),
          LoggerFactory.getLogger("io.evenkeel.downloads")::info);
    }
  }

  private interface Call<A> {
    A answer() throws IOException;
  }

  private final String directory;
  private final boolean uncertified;
  private final Links links;
  private final Addresses addresses;
  private final ServedTree tree;
  private final DownloadBook book;
  private final Placements placements;
  private final RelayDesk relayDesk;
  private final Downloads downloads;
  private final HttpGateway http;
  private final Listener httpPort;
  private final Listener ftpPort;
  private final StreamCaller workers;
  private final Turnstile relayed;
  private final Turnstile listings;
  private final ExecutorService calls = Threads.pool("serve-call", CALL_THREADS);
  private double reviewedAt = Double.NEGATIVE_INFINITY;

  /** Opens the gateway's ports. */
  public Gateway(Setup setup, Scheduler scheduler, EventLoop loop) throws IOException {
    Configuration configuration = setup.configuration();
    Limits limits = setup.limits();
    directory = FileSystems.display(setup.directory());
    links = new Links(setup.staging(), Clock.systemUTC());
    addresses = new Addresses(links);
    tree =
        new ServedTree(
            setup.directory(), setup.staging().path().toUri(), new FileSystems(configuration));
    DownloadBook log = new DownloadBook(setup.log());
    book = log;
    placements =
        new Placements(
            job("downloads", scheduler, loop, configuration),
            loop::seconds,
            id -> log.abandon(id, Download.State.FAILED, "Its worker fell silent."));
    StreamCaller caller =
        setup.network().connectForStreams(Settings.STALL_TIMEOUT.in(configuration));
    workers = caller;
    RelayDesk desk =
        new RelayDesk(
            job("relay", scheduler, loop, configuration),
            (worker, request, answer) -> caller.call(worker, DataRoutes.SEND, request, answer),
            Threads.pool("relay-fetch", FETCH_THREADS),
            loop);
    relayDesk = desk;
    relayed = new Turnstile("relay", limits);
    listings = new Turnstile("listing", limits);
    ReadAhead readAhead =
        new ReadAhead(
            piece -> loop.execute(() -> desk.add(piece)), Runtime.getRuntime().maxMemory() / 4);
    downloads =
        new Downloads(links, book, loop, placements, relayed, readAhead, scheduler.masterAttempt());
    Optional<TlsKey> tls = setup.staging().readGatewayKey();
    uncertified = tls.filter(key -> !key.covers(setup.host())).isPresent();
    CompletableFuture<URI> address = new CompletableFuture<>();
    http =
        new HttpGateway(
            addresses,
            tree,
            downloads,
            listings,
            Settings.SERVE_BY_RELAY.in(configuration),
            address);
    try {
      httpPort =
          setup
              .network()
              .listenForDownloads(
                  setup.host(),
                  Settings.SERVE_HTTP_PORTS.in(configuration),
                  tls,
                  limits.httpConnections(),
                  http);
      address.complete(httpPort.address());
      ftpPort =
          setup
              .network()
              .listenForFtp(
                  setup.host(),
                  Settings.SERVE_FTP_PORTS.in(configuration),
                  Settings.SERVE_PASSIVE_PORTS.in(configuration),
                  tls,
                  limits.ftpConnections(),
                  new FtpGateway(addresses, tree, downloads, listings));
    } catch (IOException e) {
      throw new IOException(
          e.getMessage()
              + ". Widen "
              + Settings.SERVE_HTTP_PORTS.key()
              + " or "
              + Settings.SERVE_FTP_PORTS.key(),
          e);
    }
    LOG.info("Serving {} at {} and {}", directory, httpPort.address(), ftpPort.address());
  }

  /** Adds the calls of the owner and of the workers. */
  public void addTo(Routes routes) {
    routes
        .add(ServeRoutes.LINK, request -> call(() -> link(request)))
        .add(ServeRoutes.REVOKE, none -> call(this::revoke))
        .add(ServeRoutes.ARRIVAL, arrival -> call(() -> http.answer(arrival)))
        .add(ServeRoutes.NEWS, news -> CompletableFuture.completedFuture(downloads.hear(news)));
  }

  @Override
  public void step() {
    relayDesk.step();
    if (LiveClock.seconds() - reviewedAt >= REVIEW_SECONDS) {
      reviewedAt = LiveClock.seconds();
      placements.step();
      downloads.review();
    }
  }

  @Override
  public Serving status() {
    return book.status(directory, httpPort.address(), ftpPort.address());
  }

  @Override
  public void close() {
    book.abandonAll("The application was stopped.");
    relayed.close();
    listings.close();
    httpPort.close();
    ftpPort.close();
    workers.close();
  }

  private ServeRoutes.Link link(ServeRoutes.LinkRequest request) throws IOException {
    try {
      ServedPath path = tree.pathOf(request.path());
      Entry entry = tree.find(path);
      if (request.form() == ServeRoutes.Form.METALINK
          && (entry.directory() || !Metalink.canName(entry.name()))) {
        throw new BadInputException(
            path
                + (entry.directory() ? " is a directory" : " has a control character in its name")
                + ", which a Metalink cannot describe. Leave out --metalink.");
      }
      Grant.Pin pin = entry.directory() ? null : Grant.Pin.of(entry.file());
      Grant grant = links.grant(path, pin, request.lifetimeSeconds());
      String url =
          switch (request.form()) {
            case HTTP -> addresses.http(httpPort.address(), grant, path, entry);
            case METALINK -> addresses.metalink(httpPort.address(), grant);
            case FTP -> addresses.ftp(ftpPort.address(), grant);
          };
      LOG.info(
          "Link {} grants {} until {}", grant.name(), Json.tree(path.toString()), grant.expires());
      return new ServeRoutes.Link(
          url,
          grant.name(),
          grant.expires().toString(),
          entry.directory(),
          entry.file().open(),
          uncertified);
    } catch (Refusal e) {
      throw new BadInputException(e.reason(), e);
    }
  }

  private Route.Nothing revoke() throws IOException {
    links.revokeAll();
    LOG.info("Every link has been revoked");
    downloads.review();
    return new Route.Nothing();
  }

  /** These wait for the NameNode, which the control port's own threads must not. */
  private <A> CompletableFuture<A> call(Call<A> call) {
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

  private static ServingJob job(
      String name, Scheduler scheduler, EventLoop loop, Configuration configuration) {
    String policy = Settings.POLICY.in(configuration);
    double threshold = Settings.ENTROPY_THRESHOLD.in(configuration);
    return new ServingJob(
        scheduler,
        name,
        policy,
        () -> Policies.named(policy, threshold, Timing.LIVE_MOVE_SECONDS, new SplittableRandom()),
        loop::seconds);
  }
}
