package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.json.Json;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.download.ResponseStream;
import io.evenkeel.transfer.download.ResponseTask;
import io.evenkeel.transfer.gateway.GatewayRoutes.DownloadReport;
import io.evenkeel.transfer.gateway.GatewayRoutes.Permit;
import io.evenkeel.transfer.gateway.GatewayRoutes.Revoked;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Authorises downloads, relays those that no worker sends, and records them all in the log, the
 * status and the workers' loads. Thread-safe.
 */
final class DownloadManager implements AutoCloseable {
  private static final int MAX_ENDED_KEPT = 50;

  private final LinkSigner signer;
  private final WorkerSelector selector;
  private final DownloadSender relay;
  private final Consumer<String> log;
  private final String idPrefix;
  private final Map<String, Download> active = new LinkedHashMap<>();
  private final Deque<Download> ended = new ArrayDeque<>();
  private long count;
  private long completed;
  private long sentBytes;

  DownloadManager(
      Gateway.Config config,
      LinkSigner signer,
      WorkerSelector selector,
      ResponseBody.BlockSender relayed) {
    this.signer = signer;
    this.selector = selector;
    this.relay =
        new DownloadSender(config.limits(), relayed, report -> Optional.of(onReport(report)));
    this.log = config.log();
    this.idPrefix = "download_" + config.masterAttempt() + "_";
  }

  /** Lets a worker, or with null the master, send to a client that has come to it. */
  synchronized Permit permit(
      String protocol,
      String client,
      LinkClaims claims,
      ResponseBody body,
      @Nullable String workerId) {
    List<RangeBatch.BlockRange> blocks = body.blocks();
    Download download =
        new Download(
            idPrefix + ++count,
            Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
            protocol,
            client,
            claims.name(),
            body.file().path().getPath(),
            blocks.isEmpty() ? body.file().length() : blocks.get(0).range().from(),
            body.length(),
            workerId,
            Download.State.ACTIVE,
            0,
            0,
            null);
    record(download);
    selector.track(List.of(download));
    return new Permit(download, claims.keyId());
  }

  /** Sends through the master, and returns at once. */
  ResponseTask relay(
      String protocol, String client, LinkClaims claims, ResponseBody body, ResponseStream stream) {
    return relay.send(permit(protocol, client, claims, body, null), body, stream);
  }

  Revoked onReport(DownloadReport report) {
    List<Download> downloads = report.permits().stream().map(Permit::download).toList();
    downloads.forEach(this::record);
    selector.track(downloads);
    return new Revoked(
        report.permits().stream()
            .filter(permit -> signer.isRevoked(permit.keyId()))
            .map(permit -> permit.download().id())
            .collect(Collectors.toSet()));
  }

  /** Ends a download whose sender will not report its ending. */
  synchronized void abandon(String id, Download.State state, String reason) {
    Download last = active.get(id);
    if (last != null) {
      record(last.with(new ResponseTask.Progress(state, last.sentBytes(), reason), last.seconds()));
    }
  }

  synchronized GatewayStatus status(String directory, URI http, URI ftp) {
    List<Download> downloads = new ArrayList<>(active.values());
    Collections.reverse(downloads);
    downloads.addAll(ended);
    return new GatewayStatus(directory, http, ftp, completed, sentBytes, downloads);
  }

  @Override
  public synchronized void close() {
    relay.close();
    for (String id : List.copyOf(active.keySet())) {
      abandon(id, Download.State.INTERRUPTED, "The application was stopped.");
    }
  }

  /** Logs a download's beginning and its ending. An ending that is reported twice counts once. */
  private synchronized void record(Download download) {
    if (download.state() == Download.State.ACTIVE) {
      if (active.put(download.id(), download) == null) {
        log.accept(new String(Json.write(download), UTF_8));
      }
    } else if (active.remove(download.id()) != null || !hasEndedAs(download)) {
      log.accept(new String(Json.write(download), UTF_8));
      completed += download.state() == Download.State.COMPLETE ? 1 : 0;
      sentBytes += download.sentBytes();
      ended.addFirst(download);
      if (ended.size() > MAX_ENDED_KEPT) {
        ended.removeLast();
      }
    }
  }

  private boolean hasEndedAs(Download download) {
    return ended.stream()
        .anyMatch(each -> each.id().equals(download.id()) && each.state() == download.state());
  }
}
