package io.evenkeel.appmaster.serve;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.master.EventLoop;
import io.evenkeel.common.protocol.LiveClock;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.serve.Download;
import io.evenkeel.common.serve.Excerpt;
import io.evenkeel.common.serve.Passage;
import io.evenkeel.common.serve.ServeRoutes;
import io.evenkeel.common.serve.Turnstile;
import io.evenkeel.common.wire.Outlet;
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
final class Downloads {
  /** What a client is to get. */
  record Order(String protocol, String client, Grant grant, Excerpt excerpt) {}

  private record Relayed(ServeRoutes.Permit permit, Passage passage, double begunAt) {
    Download now() {
      return permit.download().with(passage.progress(), LiveClock.seconds() - begunAt);
    }
  }

  private final Links links;
  private final DownloadBook book;
  private final EventLoop loop;
  private final Placements placements;
  private final Turnstile turnstile;
  private final Excerpt.Source relay;
  private final String idPrefix;
  private final AtomicLong count = new AtomicLong();
  private final Set<Relayed> relayed = ConcurrentHashMap.newKeySet();

  Downloads(
      Links links,
      DownloadBook book,
      EventLoop loop,
      Placements placements,
      Turnstile turnstile,
      Excerpt.Source relay,
      int masterAttempt) {
    this.links = links;
    this.book = book;
    this.loop = loop;
    this.placements = placements;
    this.turnstile = turnstile;
    this.relay = relay;
    this.idPrefix = "download_" + masterAttempt + "_";
  }

  /** The download ports of the workers, the fittest for this excerpt first. */
  List<URI> rankWorkers(Excerpt excerpt) {
    return loop.await(loop.ask(() -> placements.rank(excerpt))).stream()
        .map(worker -> requireNonNull(worker.downloads()))
        .toList();
  }

  /** The fittest worker, whose load includes the excerpt from now on. */
  Optional<URI> chooseWorker(Excerpt excerpt) {
    return loop.await(loop.ask(() -> placements.reserve(excerpt))).map(WorkerIdentity::downloads);
  }

  /** Lets a worker send to a client that has come to it. */
  ServeRoutes.Permit permit(Order order, String workerId) {
    ServeRoutes.Permit permit = begin(order, workerId);
    loop.execute(() -> placements.follow(permit.download()));
    return permit;
  }

  ServeRoutes.Revoked hear(ServeRoutes.News news) {
    Set<String> revoked = new HashSet<>();
    for (ServeRoutes.Permit permit : news.permits()) {
      book.note(permit.download());
      if (links.isRevoked(permit.keyId())) {
        revoked.add(permit.download().id());
      }
    }
    loop.execute(() -> news.permits().forEach(permit -> placements.follow(permit.download())));
    return new ServeRoutes.Revoked(revoked);
  }

  /** Sends through the master, and returns at once. */
  Passage relay(Order order, Outlet outlet) {
    ServeRoutes.Permit permit = begin(order, null);
    Passage passage = turnstile.enter(outlet, sink -> order.excerpt().writeTo(sink, relay));
    Relayed download = new Relayed(permit, passage, LiveClock.seconds());
    relayed.add(download);
    var unused =
        passage
            .ending()
            .thenRun(
                () -> {
                  relayed.remove(download);
                  book.note(download.now());
                });
    return passage;
  }

  /** Notes how far the relayed downloads have come, and ends those whose links are revoked. */
  void review() {
    for (Relayed download : relayed) {
      Download now = download.now();
      if (now.state() == Download.State.ACTIVE) {
        book.update(now);
      }
      if (links.isRevoked(download.permit().keyId())) {
        download.passage().cutOff(ServeRoutes.revocation());
      }
    }
  }

  private ServeRoutes.Permit begin(Order order, @Nullable String workerId) {
    Excerpt excerpt = order.excerpt();
    Download download =
        new Download(
            idPrefix + count.incrementAndGet(),
            Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
            order.protocol(),
            order.client(),
            order.grant().name(),
            excerpt.file().path().getPath(),
            excerpt.blocks().stream()
                .findFirst()
                .map(block -> block.range().from())
                .orElse(excerpt.file().length()),
            excerpt.length(),
            workerId,
            Download.State.ACTIVE,
            0,
            0,
            null);
    book.note(download);
    return new ServeRoutes.Permit(download, order.grant().keyId());
  }
}
