package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Threads;
import io.evenkeel.common.rpc.Listener;
import io.evenkeel.common.rpc.TlsKey;
import io.evenkeel.common.service.MasterRpc;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.DownloadLimits;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.download.ResponseExecutor;
import io.evenkeel.transfer.download.ResponseTask;
import io.evenkeel.transfer.http.HttpExchange;
import io.evenkeel.transfer.http.HttpListener;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * A worker's part in serving stock HTTP clients. The master decides each answer, and hears how it
 * went. The worker sends the bytes.
 */
public final class WorkerDownloadServer implements HttpExchange.Responder, AutoCloseable {
  private static final long REPORT_MILLIS = 500;

  private final String workerId;
  private final MasterRpc master;
  private final ResponseBody.Source source;
  private final ResponseExecutor executor;
  private final int connections;
  private final Map<String, RunningDownload> held = new ConcurrentHashMap<>();
  private final Semaphore endings = new Semaphore(0);
  private final Thread reporting = Threads.daemon("download-news", this::sendReports);

  public WorkerDownloadServer(
      String workerId, MasterRpc master, ResponseBody.Source source, DownloadLimits limits) {
    this.workerId = workerId;
    this.master = master;
    this.source = source;
    this.executor = new ResponseExecutor("download", limits);
    this.connections = limits.httpConnections();
    reporting.start();
  }

  /** Opens its port, unless clients would refuse the operator's certificate on this host. */
  public Optional<Listener> listen(String host, PortRange ports, Optional<TlsKey> tls)
      throws IOException {
    return tls.isPresent() && !tls.get().covers(host)
        ? Optional.empty()
        : Optional.of(HttpListener.open(host, ports, tls, connections, this));
  }

  @Override
  public void answer(HttpExchange exchange) throws IOException {
    GatewayRoutes.ForwardedResponse answer =
        master
            .call(
                GatewayRoutes.FORWARD,
                new GatewayRoutes.ForwardedRequest(workerId, exchange.request()))
            .orElseThrow(
                () ->
                    new DownloadException(
                        DownloadException.Kind.BUSY,
                        "The application's master is away. Try again shortly."));
    GatewayRoutes.Refused refused = answer.refused();
    if (refused != null) {
      throw new DownloadException(refused.kind(), refused.reason());
    }
    GatewayRoutes.Permit permit = answer.permit();
    ResponseBody body = answer.body();
    if (permit == null || body == null) {
      exchange.reply(answer.status(), answer.headers(), "");
      return;
    }
    ResponseTask task =
        executor.submit(
            exchange.open(answer.status(), answer.headers()), sink -> body.writeTo(sink, source));
    held.put(permit.download().id(), new RunningDownload(permit, task, MonotonicClock.seconds()));
    var unused = task.ending().thenRun(endings::release);
  }

  @Override
  public void close() {
    reporting.interrupt();
    executor.close();
  }

  private void sendReports() {
    try {
      while (true) {
        var unused = endings.tryAcquire(REPORT_MILLIS, TimeUnit.MILLISECONDS);
        endings.drainPermits();
        List<GatewayRoutes.Permit> report =
            held.values().stream().map(RunningDownload::now).toList();
        if (!report.isEmpty()) {
          master
              .call(GatewayRoutes.REPORT, new GatewayRoutes.DownloadReport(report))
              .ifPresent(revoked -> report.forEach(permit -> settle(permit.download(), revoked)));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void settle(Download heard, GatewayRoutes.Revoked revoked) {
    if (heard.state() != Download.State.ACTIVE) {
      held.remove(heard.id());
    } else if (revoked.ids().contains(heard.id())) {
      requireNonNull(held.get(heard.id())).response().abort(DownloadException.revoked());
    }
  }
}
