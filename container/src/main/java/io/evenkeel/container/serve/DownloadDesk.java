package io.evenkeel.container.serve;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.Threads;
import io.evenkeel.common.protocol.LiveClock;
import io.evenkeel.common.serve.Download;
import io.evenkeel.common.serve.Excerpt;
import io.evenkeel.common.serve.Limits;
import io.evenkeel.common.serve.Passage;
import io.evenkeel.common.serve.ServeRoutes;
import io.evenkeel.common.serve.Turnstile;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.common.wire.Listener;
import io.evenkeel.common.wire.Network;
import io.evenkeel.common.wire.Refusal;
import io.evenkeel.common.wire.Route;
import io.evenkeel.common.wire.TlsKey;
import io.evenkeel.common.wire.Visit;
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
public final class DownloadDesk implements Visit.Site, AutoCloseable {
  private static final long NEWS_MILLIS = 500;

  /** A line to the master. The answer is empty if none came. */
  public interface MasterCaller {
    <Q, A> Optional<A> call(Route<Q, A> route, Q question);
  }

  private record Held(ServeRoutes.Permit permit, Passage passage, double begunAt) {
    ServeRoutes.Permit now() {
      Download download = permit.download().with(passage.progress(), LiveClock.seconds() - begunAt);
      return new ServeRoutes.Permit(download, permit.keyId());
    }
  }

  private final String workerId;
  private final MasterCaller master;
  private final Excerpt.Source source;
  private final Turnstile turnstile;
  private final int connections;
  private final Map<String, Held> held = new ConcurrentHashMap<>();
  private final Semaphore endings = new Semaphore(0);
  private final Thread reporting = Threads.daemon("download-news", this::sendNews);

  public DownloadDesk(String workerId, MasterCaller master, Excerpt.Source source, Limits limits) {
    this.workerId = workerId;
    this.master = master;
    this.source = source;
    this.turnstile = new Turnstile("download", limits);
    this.connections = limits.httpConnections();
    reporting.start();
  }

  /** Opens its port, unless clients would refuse the operator's certificate on this host. */
  public Optional<Listener> listen(
      Network network, String host, PortRange ports, Optional<TlsKey> tls) throws IOException {
    return tls.isPresent() && !tls.get().covers(host)
        ? Optional.empty()
        : Optional.of(network.listenForDownloads(host, ports, tls, connections, this));
  }

  @Override
  public void answer(Visit visit) throws IOException {
    ServeRoutes.Answer answer =
        master
            .call(ServeRoutes.ARRIVAL, new ServeRoutes.Arrival(workerId, visit.request()))
            .orElseThrow(
                () ->
                    new Refusal(
                        Refusal.Kind.BUSY, "The application's master is away. Try again shortly."));
    ServeRoutes.Refused refused = answer.refused();
    if (refused != null) {
      throw new Refusal(refused.kind(), refused.reason());
    }
    ServeRoutes.Permit permit = answer.permit();
    Excerpt excerpt = answer.excerpt();
    if (permit == null || excerpt == null) {
      visit.reply(answer.status(), answer.headers(), "");
      return;
    }
    Passage passage =
        turnstile.enter(
            visit.open(answer.status(), answer.headers()), sink -> excerpt.writeTo(sink, source));
    held.put(permit.download().id(), new Held(permit, passage, LiveClock.seconds()));
    var unused = passage.ending().thenRun(endings::release);
  }

  @Override
  public void close() {
    reporting.interrupt();
    turnstile.close();
  }

  private void sendNews() {
    try {
      while (true) {
        var unused = endings.tryAcquire(NEWS_MILLIS, TimeUnit.MILLISECONDS);
        endings.drainPermits();
        List<ServeRoutes.Permit> news = held.values().stream().map(Held::now).toList();
        if (!news.isEmpty()) {
          master
              .call(ServeRoutes.NEWS, new ServeRoutes.News(news))
              .ifPresent(revoked -> news.forEach(permit -> settle(permit.download(), revoked)));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void settle(Download heard, ServeRoutes.Revoked revoked) {
    if (heard.state() != Download.State.ACTIVE) {
      held.remove(heard.id());
    } else if (revoked.ids().contains(heard.id())) {
      requireNonNull(held.get(heard.id())).passage().cutOff(ServeRoutes.revocation());
    }
  }
}
