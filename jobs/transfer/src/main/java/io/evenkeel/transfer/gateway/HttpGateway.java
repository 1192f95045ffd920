package io.evenkeel.transfer.gateway;

import io.evenkeel.common.json.Json;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.download.ResponseExecutor;
import io.evenkeel.transfer.http.HttpExchange;
import io.evenkeel.transfer.http.WebRequest;
import io.evenkeel.transfer.source.Entry;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides the answer to every HTTP request, whether it came to the master or to a worker. */
final class HttpGateway implements HttpExchange.Responder {
  private static final Logger LOG = LoggerFactory.getLogger(HttpGateway.class);
  private static final int MAX_MIRRORS = 32;
  private static final String JSON = "application/json";

  private final LinkUrls urls;
  private final ServedTree tree;
  private final DownloadManager downloads;
  private final ResponseExecutor listingExecutor;
  private final DirectoryListing listings;
  private final boolean relays;
  private final CompletableFuture<URI> master;

  /** {@code master} is this site's own address, which is known once it listens. */
  HttpGateway(
      LinkUrls urls,
      ServedTree tree,
      DownloadManager downloads,
      ResponseExecutor listingExecutor,
      boolean relays,
      CompletableFuture<URI> master) {
    this.urls = urls;
    this.tree = tree;
    this.downloads = downloads;
    this.listingExecutor = listingExecutor;
    this.listings = new DirectoryListing(tree, urls);
    this.relays = relays;
    this.master = master;
  }

  @Override
  public void answer(HttpExchange exchange) throws IOException {
    WebRequest request = exchange.request();
    try {
      LinkUrls.Target target = urls.read(request.path());
      Entry entry = tree.find(target.claims(), target.path());
      if (entry.directory() && !target.metalink()) {
        directory(exchange, request, target);
      } else if (target.metalink()) {
        metalink(exchange, target, file(target, entry));
      } else {
        file(exchange, request, target, file(target, entry));
      }
    } catch (DownloadException e) {
      throw logged(request, e);
    }
  }

  /** Workers serve files only. */
  GatewayRoutes.ForwardedResponse answer(GatewayRoutes.ForwardedRequest forwarded)
      throws IOException {
    WebRequest request = forwarded.request();
    try {
      LinkUrls.Target target = urls.read(request.path());
      FileResponse answer =
          FileResponse.to(request, file(target, tree.find(target.claims(), target.path())));
      ResponseBody body = answer.body();
      GatewayRoutes.Permit permit =
          body == null
              ? null
              : downloads.permit(downloadRequest(request, target, body), forwarded.workerId());
      return new GatewayRoutes.ForwardedResponse(
          answer.status(), answer.headers(), permit, body, null);
    } catch (DownloadException e) {
      return GatewayRoutes.ForwardedResponse.refusing(logged(request, e));
    }
  }

  private void file(HttpExchange exchange, WebRequest request, LinkUrls.Target target, Entry entry)
      throws DownloadException {
    FileResponse answer = FileResponse.to(request, entry);
    ResponseBody body = answer.body();
    if (body == null) {
      exchange.reply(answer.status(), answer.headers(), "");
      return;
    }
    Optional<URI> worker =
        relays || body.parts().isEmpty() ? Optional.empty() : downloads.chooseWorker(body);
    if (worker.isEmpty()) {
      downloads.relay(
          downloadRequest(request, target, body), exchange.open(answer.status(), answer.headers()));
    } else {

      exchange.reply(
          307,
          Map.of("Location", urls.http(worker.get(), target.claims(), target.path(), entry)),
          "A worker sends this file. Follow the redirect, as `curl -L` does.\n");
    }
  }

  private void metalink(HttpExchange exchange, LinkUrls.Target target, Entry entry)
      throws DownloadException {
    if (!Metalink.canName(entry.name())) {
      throw new DownloadException(
          DownloadException.Kind.MALFORMED, "Metalink cannot hold this file's name.");
    }
    List<URI> servers = new ArrayList<>();
    if (!relays) {
      downloads.rankWorkers(ResponseBody.from(entry, 0)).stream()
          .limit(MAX_MIRRORS)
          .forEach(servers::add);
    }
    // The master finds the successor of a lone worker. Beside several, it would only crowd one.
    if (servers.size() < 2) {
      servers.add(master.join());
    }
    List<String> mirrors = new ArrayList<>();
    for (URI server : servers) {
      mirrors.add(urls.http(server, target.claims(), target.path(), entry));
    }
    exchange.reply(
        200,
        Map.of(
            "Content-Type",
            Metalink.TYPE,
            "Content-Disposition",
            FileResponse.attachment(entry.name() + Metalink.SUFFIX)),
        Metalink.of(entry, mirrors));
  }

  private void directory(HttpExchange exchange, WebRequest request, LinkUrls.Target target) {
    boolean json =
        List.of(request.query().split("&")).contains("format=json")
            || request.header("accept").orElse("").startsWith(JSON);
    if (!json && !target.endsInSlash()) {
      exchange.reply(301, Map.of("Location", request.path() + "/"), "");
      return;
    }
    Map<String, String> headers =
        Map.of("Content-Type", json ? JSON : "text/html; charset=utf-8", "Vary", "Accept");
    listingExecutor.submit(
        exchange.open(200, headers),
        sink -> {
          if (json) {
            listings.json(target.claims(), target.path(), master.join(), sink);
          } else {
            listings.page(target.claims(), target.path(), sink);
          }
        });
  }

  private static Entry file(LinkUrls.Target target, Entry entry) throws DownloadException {
    if (entry.directory() || target.endsInSlash()) {
      throw new DownloadException(
          DownloadException.Kind.MISSING,
          target.path() + (entry.directory() ? " is a directory." : " is not a directory."));
    }
    return entry;
  }

  private static DownloadManager.Request downloadRequest(
      WebRequest request, LinkUrls.Target target, ResponseBody body) {
    return new DownloadManager.Request("http", request.client(), target.claims(), body);
  }

  private static DownloadException logged(WebRequest request, DownloadException failure) {
    // As JSON, so that a name cannot forge a line.
    LOG.info("Refused {}: {}", request, Json.tree(failure.reason()));
    return failure;
  }
}
