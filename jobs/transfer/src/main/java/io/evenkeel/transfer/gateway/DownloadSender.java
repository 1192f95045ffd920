package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Threads;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.DownloadLimits;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.download.ResponseExecutor;
import io.evenkeel.transfer.download.ResponseStream;
import io.evenkeel.transfer.download.ResponseTask;
import io.evenkeel.transfer.gateway.GatewayRoutes.DownloadReport;
import io.evenkeel.transfer.gateway.GatewayRoutes.Permit;
import io.evenkeel.transfer.gateway.GatewayRoutes.Revoked;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Sends downloads to clients, on the master or on a worker. It reports each to the {@link
 * DownloadManager} until its end is acknowledged, and aborts those whose links are revoked.
 */
final class DownloadSender implements AutoCloseable {
  private static final long REPORT_MILLIS = 500;

  private record ActiveDownload(Permit permit, ResponseTask task, double startedAt) {
    Permit withProgress() {
      Download now = permit.download().with(task.progress(), MonotonicClock.seconds() - startedAt);
      return new Permit(now, permit.keyId());
    }
  }

  private final ResponseBody.BlockSender source;
  private final Function<DownloadReport, Optional<Revoked>> manager;
  private final ResponseExecutor executor;
  private final Map<String, ActiveDownload> running = new ConcurrentHashMap<>();
  private final Semaphore endings = new Semaphore(0);
  private final Thread reporter = Threads.daemon("download-reporter", this::sendReports);

  /** {@code manager} takes a report, and gives no answer if it could not be reached. */
  DownloadSender(
      DownloadLimits limits,
      ResponseBody.BlockSender source,
      Function<DownloadReport, Optional<Revoked>> manager) {
    this.source = source;
    this.manager = manager;
    this.executor = new ResponseExecutor("download", limits);
    reporter.start();
  }

  /** Returns at once. */
  ResponseTask send(Permit permit, ResponseBody body, ResponseStream stream) {
    ResponseTask task = executor.submit(stream, sink -> body.writeTo(sink, source));
    running.put(permit.download().id(), new ActiveDownload(permit, task, MonotonicClock.seconds()));
    var unused = task.result().thenRun(endings::release);
    return task;
  }

  @Override
  public void close() {
    reporter.interrupt();
    executor.close();
  }

  private void sendReports() {
    try {
      while (true) {
        var unused = endings.tryAcquire(REPORT_MILLIS, TimeUnit.MILLISECONDS);
        endings.drainPermits();
        List<Permit> report = running.values().stream().map(ActiveDownload::withProgress).toList();
        if (!report.isEmpty()) {
          manager
              .apply(new DownloadReport(report))
              .ifPresent(revoked -> report.forEach(each -> onReported(each.download(), revoked)));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void onReported(Download download, Revoked revoked) {
    if (download.state() != Download.State.ACTIVE) {
      running.remove(download.id());
    } else if (revoked.ids().contains(download.id())) {
      requireNonNull(running.get(download.id())).task().abort(DownloadException.revoked());
    }
  }
}
