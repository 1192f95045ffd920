package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.download.ResponseExecutor;
import io.evenkeel.transfer.download.ResponseStream;
import io.evenkeel.transfer.download.ResponseTask;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Starts downloads and keeps account of them. Any thread but the event loop's may start one. */
final class DownloadManager {
  /** What a client is to get. */
  record Request(String protocol, String client, LinkClaims claims, ResponseBody body) {}

  private final LinkSigner signer;
  private final DownloadLog log;
  private final EventLoop loop;
  private final WorkerSelector selector;
  private final ResponseExecutor executor;
  private final ResponseBody.Source relay;
  private final String idPrefix;
  private final AtomicLong count = new AtomicLong();
  private final Set<RunningDownload> relayed = ConcurrentHashMap.newKeySet();

  DownloadManager(
      LinkSigner signer,
      DownloadLog log,
      EventLoop loop,
      WorkerSelector selector,
      ResponseExecutor executor,
      ResponseBody.Source relay,
      int masterAttempt) {
    this.signer = signer;
    this.log = log;
    this.loop = loop;
    this.selector = selector;
    this.executor = executor;
    this.relay = relay;
    this.idPrefix = "download_" + masterAttempt + "_";
  }

  /** The download ports of the workers, the fittest for this body first. */
  List<URI> rankWorkers(ResponseBody body) {
    return loop.await(loop.ask(() -> selector.rank(body))).stream()
        .map(worker -> requireNonNull(worker.publicAddress()))
        .toList();
  }

  /** The fittest worker, whose load includes the body from now on. */
  Optional<URI> chooseWorker(ResponseBody body) {
    return loop.await(loop.ask(() -> selector.reserve(body))).map(WorkerIdentity::publicAddress);
  }

  /** Lets a worker send to a client that has come to it. */
  GatewayRoutes.Permit permit(Request request, String workerId) {
    GatewayRoutes.Permit permit = begin(request, workerId);
    loop.execute(() -> selector.track(permit.download()));
    return permit;
  }

  GatewayRoutes.Revoked onReport(GatewayRoutes.DownloadReport report) {
    Set<String> revoked = new HashSet<>();
    for (GatewayRoutes.Permit permit : report.permits()) {
      log.record(permit.download());
      if (signer.isRevoked(permit.keyId())) {
        revoked.add(permit.download().id());
      }
    }
    loop.execute(() -> report.permits().forEach(permit -> selector.track(permit.download())));
    return new GatewayRoutes.Revoked(revoked);
  }

  /** Sends through the master, and returns at once. */
  ResponseTask relay(Request request, ResponseStream stream) {
    GatewayRoutes.Permit permit = begin(request, null);
    ResponseTask task = executor.submit(stream, sink -> request.body().writeTo(sink, relay));
    RunningDownload download = new RunningDownload(permit, task, MonotonicClock.seconds());
    relayed.add(download);
    var unused =
        task.ending()
            .thenRun(
                () -> {
                  relayed.remove(download);
                  log.record(download.now().download());
                });
    return task;
  }

  /** Notes how far the relayed downloads have come, and ends those whose links are revoked. */
  void updateRelayed() {
    for (RunningDownload download : relayed) {
      Download now = download.now().download();
      if (now.state() == Download.State.ACTIVE) {
        log.update(now);
      }
      if (signer.isRevoked(download.permit().keyId())) {
        download.response().abort(DownloadException.revoked());
      }
    }
  }

  private GatewayRoutes.Permit begin(Request request, @Nullable String workerId) {
    ResponseBody body = request.body();
    Download download =
        new Download(
            idPrefix + count.incrementAndGet(),
            Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
            request.protocol(),
            request.client(),
            request.claims().name(),
            body.file().path().getPath(),
            body.blocks().stream()
                .findFirst()
                .map(block -> block.range().from())
                .orElse(body.file().length()),
            body.length(),
            workerId,
            Download.State.ACTIVE,
            0,
            0,
            null);
    log.record(download);
    return new GatewayRoutes.Permit(download, request.claims().keyId());
  }
}
