package io.evenkeel.appmaster.serve;

import io.evenkeel.common.export.Entry;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.serve.Excerpt;
import io.evenkeel.common.serve.ServeRoutes;
import io.evenkeel.common.serve.Turnstile;
import io.evenkeel.common.wire.Refusal;
import io.evenkeel.common.wire.Visit;
import io.evenkeel.common.wire.WebRequest;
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
final class HttpGateway implements Visit.Site {
  private static final Logger LOG = LoggerFactory.getLogger(HttpGateway.class);
  private static final int MOST_MIRRORS = 32;
  private static final String JSON = "application/json";

  private final Addresses addresses;
  private final ServedTree tree;
  private final Downloads downloads;
  private final Turnstile listingTurnstile;
  private final Listings listings;
  private final boolean relays;
  private final CompletableFuture<URI> master;

  /** {@code master} is this site's own address, which is known once it listens. */
  HttpGateway(
      Addresses addresses,
      ServedTree tree,
      Downloads downloads,
      Turnstile listingTurnstile,
      boolean relays,
      CompletableFuture<URI> master) {
    this.addresses = addresses;
    this.tree = tree;
    this.downloads = downloads;
    this.listingTurnstile = listingTurnstile;
    this.listings = new Listings(tree, addresses);
    this.relays = relays;
    this.master = master;
  }

  @Override
  public void answer(Visit visit) throws IOException {
    WebRequest request = visit.request();
    try {
      Addresses.Target target = addresses.read(request.path());
      Entry entry = tree.find(target.grant(), target.path());
      if (entry.directory() && !target.metalink()) {
        directory(visit, request, target);
      } else if (target.metalink()) {
        metalink(visit, target, file(target, entry));
      } else {
        file(visit, request, target, file(target, entry));
      }
    } catch (Refusal e) {
      throw logged(request, e);
    }
  }

  /** Workers serve files only. */
  ServeRoutes.Answer answer(ServeRoutes.Arrival arrival) throws IOException {
    WebRequest request = arrival.request();
    try {
      Addresses.Target target = addresses.read(request.path());
      FileAnswer answer =
          FileAnswer.to(request, file(target, tree.find(target.grant(), target.path())));
      Excerpt excerpt = answer.excerpt();
      ServeRoutes.Permit permit =
          excerpt == null
              ? null
              : downloads.permit(order(request, target, excerpt), arrival.workerId());
      return new ServeRoutes.Answer(answer.status(), answer.headers(), permit, excerpt, null);
    } catch (Refusal e) {
      return ServeRoutes.Answer.refusing(logged(request, e));
    }
  }

  private void file(Visit visit, WebRequest request, Addresses.Target target, Entry entry)
      throws Refusal {
    FileAnswer answer = FileAnswer.to(request, entry);
    Excerpt excerpt = answer.excerpt();
    if (excerpt == null) {
      visit.reply(answer.status(), answer.headers(), "");
      return;
    }
    Optional<URI> worker =
        relays || excerpt.parts().isEmpty() ? Optional.empty() : downloads.chooseWorker(excerpt);
    if (worker.isEmpty()) {
      downloads.relay(
          order(request, target, excerpt), visit.open(answer.status(), answer.headers()));
    } else {

      visit.reply(
          307,
          Map.of("Location", addresses.http(worker.get(), target.grant(), target.path(), entry)),
          "A worker sends this file. Follow the redirect, as `curl -L` does.\n");
    }
  }

  private void metalink(Visit visit, Addresses.Target target, Entry entry) throws Refusal {
    if (!Metalink.canName(entry.name())) {
      throw new Refusal(Refusal.Kind.MALFORMED, "Metalink cannot hold this file's name.");
    }
    List<URI> servers = new ArrayList<>();
    if (!relays) {
      downloads.rankWorkers(Excerpts.from(entry, 0)).stream()
          .limit(MOST_MIRRORS)
          .forEach(servers::add);
    }
    // The master finds the successor of a lone worker. Beside several, it would only crowd one.
    if (servers.size() < 2) {
      servers.add(master.join());
    }
    List<String> mirrors = new ArrayList<>();
    for (URI server : servers) {
      mirrors.add(addresses.http(server, target.grant(), target.path(), entry));
    }
    visit.reply(
        200,
        Map.of(
            "Content-Type",
            Metalink.TYPE,
            "Content-Disposition",
            FileAnswer.attachment(entry.name() + Metalink.SUFFIX)),
        Metalink.of(entry, mirrors));
  }

  private void directory(Visit visit, WebRequest request, Addresses.Target target) {
    boolean json =
        List.of(request.query().split("&")).contains("format=json")
            || request.header("accept").orElse("").startsWith(JSON);
    if (!json && !target.endsInSlash()) {
      visit.reply(301, Map.of("Location", request.path() + "/"), "");
      return;
    }
    Map<String, String> headers =
        Map.of("Content-Type", json ? JSON : "text/html; charset=utf-8", "Vary", "Accept");
    listingTurnstile.enter(
        visit.open(200, headers),
        sink -> {
          if (json) {
            listings.json(target.grant(), target.path(), master.join(), sink);
          } else {
            listings.page(target.grant(), target.path(), sink);
          }
        });
  }

  private static Entry file(Addresses.Target target, Entry entry) throws Refusal {
    if (entry.directory() || target.endsInSlash()) {
      throw new Refusal(
          Refusal.Kind.MISSING,
          target.path() + (entry.directory() ? " is a directory." : " is not a directory."));
    }
    return entry;
  }

  private static Downloads.Order order(
      WebRequest request, Addresses.Target target, Excerpt excerpt) {
    return new Downloads.Order("http", request.client(), target.grant(), excerpt);
  }

  private static Refusal logged(WebRequest request, Refusal refusal) {
    // As JSON, so that a name cannot forge a line.
    LOG.info("Refused {}: {}", request, Json.tree(refusal.reason()));
    return refusal;
  }
}
