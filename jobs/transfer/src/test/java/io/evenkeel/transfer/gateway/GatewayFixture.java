package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.master.JobManager;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.rpc.ListeningPort;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.Secret;
import io.evenkeel.common.rpc.TlsKey;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.service.MasterRpc;
import io.evenkeel.common.service.MasterService;
import io.evenkeel.common.service.TrafficCounter;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.transfer.IdleWorkers;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.DownloadLimits;
import io.evenkeel.transfer.protocol.DataRoutes;
import io.evenkeel.transfer.server.WorkerDataServer;
import io.evenkeel.transfer.settings.TransferSettings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.awaitility.core.ConditionFactory;

/** A master and its workers in this JVM, serving a local directory through real ports. */
final class GatewayFixture implements AutoCloseable {
  static final String HOST = "127.0.0.1";
  static final DownloadLimits ROOMY = limits(16, 64, 60_000, 60_000);
  private static final PortRange ANY_PORT = new PortRange(0, 0);

  final Path root;
  final Path staging;
  final List<Node> nodes = new ArrayList<>();
  private final List<Download> log = new CopyOnWriteArrayList<>();
  private final Configuration configuration = new Configuration();
  private final RpcFactory network = new RpcFactory(Secret.random());
  private final RpcClient caller = network.connect();
  private final EventLoop loop = new EventLoop();
  private final ScheduledExecutorService reports = Executors.newSingleThreadScheduledExecutor();
  private final Scheduler scheduler;
  private final JobManager master;
  private final MasterService gateway;
  private final ListeningPort control;
  private final Optional<TlsKey> tls;

  /** Serves {@code home/data}, within which lies the staging area, with two workers. */
  GatewayFixture(Path home, String mode, DownloadLimits limits) throws IOException {
    this(home, mode, limits, Optional.empty());
  }

  GatewayFixture(Path home, String mode, DownloadLimits limits, Optional<TlsKey> tls)
      throws IOException {
    this.tls = tls;
    root = Files.createDirectories(home.resolve("data"));
    staging = Files.createDirectories(root.resolve("staging/application_1_0001"));
    configuration.set(TransferSettings.SERVE_BY_RELAY.key(), mode);
    FileSystems fileSystems = new FileSystems(configuration);
    StagingDirectory directory = new StagingDirectory(fileSystems, staging.toUri());
    if (tls.isPresent()) {
      GatewayCertificate.stage(directory, tls.get());
    }
    // This machine's own load is no business of a test.
    var setup = Scheduler.Setup.live(2, 1, Duration.ofDays(1), TransferWeights.even(), loop);
    scheduler = new Scheduler(new IdleWorkers(), setup);
    master =
        new JobManager(
            scheduler,
            loop,
            Settings.workerShape(configuration),
            Journal.none(),
            fileSystems,
            Runnable::run);
    RouteTable routes = new RouteTable();
    gateway =
        Gateway.start(
            new Gateway.Config(
                root.toUri(), HOST, 1, configuration, limits, directory, network, this::record),
            routes,
            loop,
            master.transferSlots(configuration));
    master.attach(gateway);
    control = network.listen("control", HOST, ANY_PORT, routes);
    loop.start(master::step);
    nodes.add(new Node("127.0.0.2", limits));
    nodes.add(new Node("127.0.0.3", limits));
  }

  static DownloadLimits limits(int running, int waiting, long waitMillis, long crowdedStallMillis) {
    return new DownloadLimits(
        running,
        waiting,
        Duration.ofMillis(waitMillis),
        Duration.ofMinutes(5),
        Duration.ofMillis(crowdedStallMillis));
  }

  Path path(String name) {
    return FileSystems.localPath(root + "/" + name);
  }

  byte[] add(String name, int length) throws IOException {
    byte[] bytes = new byte[length];
    new SplittableRandom(name.hashCode() + (long) length).nextBytes(bytes);
    Files.createDirectories(path(name).getParent());
    Files.write(path(name), bytes);
    return bytes;
  }

  /** A file of zeros that is far larger than any socket's buffers. */
  void addHuge(String name, long length) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path(name).toFile(), "rw")) {
      file.setLength(length);
    }
  }

  String url(String name) throws IOException {
    return url(name, GatewayRoutes.Form.HTTP);
  }

  String url(String name, GatewayRoutes.Form form) throws IOException {
    return link(name, form, 3600).url();
  }

  GatewayRoutes.Link link(String name, GatewayRoutes.Form form, long seconds) throws IOException {
    URI path = new org.apache.hadoop.fs.Path("file", null, root + "/" + name).toUri();
    return caller.call(
        control.address(), GatewayRoutes.LINK, new GatewayRoutes.LinkRequest(path, form, seconds));
  }

  void revoke() throws IOException {
    caller.call(control.address(), GatewayRoutes.REVOKE, new Route.Empty());
  }

  ApplicationStatus status() {
    return loop.await(master.status());
  }

  GatewayStatus gatewayStatus() {
    return GatewayStatus.in(status().service()).orElseThrow();
  }

  Duration idleTime() {
    return loop.await(loop.ask(master::idleTime));
  }

  /** The log's lines of this state, once there are at least so many. */
  List<Download> awaitLogged(Download.State state, int count) {
    return patiently()
        .until(
            () -> log.stream().filter(line -> line.state() == state).toList(),
            lines -> lines.size() >= count);
  }

  static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20));
  }

  @Override
  public void close() {
    reports.shutdownNow();
    gateway.close();
    nodes.forEach(Node::stop);
    control.close();
    caller.close();
    loop.close();
  }

  private void record(String line) {
    try {
      log.add(Json.read(line.getBytes(UTF_8), Download.class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A worker's two ports. */
  final class Node implements MasterRpc {
    final String host;
    final AtomicInteger chunksSent = new AtomicInteger();
    private final WorkerDownloadServer server;
    private final ListeningPort data;
    private final Optional<ListeningPort> downloads;
    private long sequence;

    Node(String host, DownloadLimits limits) throws IOException {
      this.host = host;
      WorkerDataServer sender = new WorkerDataServer(configuration, new TrafficCounter());
      RouteTable routes =
          new RouteTable()
              .add(
                  DataRoutes.SEND,
                  (request, answer) -> {
                    sender.send(request, answer);
                    chunksSent.incrementAndGet();
                  });
      data = network.listen("data", host, ANY_PORT, routes);
      server = new WorkerDownloadServer(host, this, sender::stream, limits);
      downloads = server.listen(host, ANY_PORT, tls);
      var identity =
          new WorkerIdentity(
              host, host, null, data.address(), downloads.map(ListeningPort::address).orElse(null));
      Runnable report =
          () ->
              scheduler.onReport(
                  new WorkerReport(identity, sequence++, null, NodeLoad.idle(), List.of()));
      loop.execute(report);
      var unused =
          reports.scheduleWithFixedDelay(
              () -> loop.execute(report), 200, 200, TimeUnit.MILLISECONDS);
    }

    @Override
    public <Q, A> Optional<A> call(Route<Q, A> route, Q question) {
      try {
        return Optional.of(caller.call(control.address(), route, question));
      } catch (IOException e) {
        return Optional.empty();
      }
    }

    /** Stops answering, without the master's knowledge. */
    void stop() {
      downloads.ifPresent(ListeningPort::close);
      data.close();
      server.close();
    }

    void lose() {
      stop();
      loop.execute(() -> scheduler.onWorkerLost(host, null));
    }
  }
}
