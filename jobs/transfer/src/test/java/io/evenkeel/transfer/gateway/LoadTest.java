package io.evenkeel.transfer.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.evenkeel.transfer.download.Download;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Choosing workers, and bounding what clients can take. */
class LoadTest {
  private static final long HUGE = 1L << 30;
  private static final long NEVER = 600_000;

  @TempDir private Path home;

  @Test
  void aDownloadCountsInItsWorkersLoadUntilItEnds() throws IOException {
    try (GatewayFixture served = new GatewayFixture(home, "redirect", GatewayFixture.ROOMY)) {
      served.addHuge("huge", HUGE);
      GatewayRoutes.Link link = served.link("huge", GatewayRoutes.Form.HTTP, 60);
      String busy = RawHttp.once("GET", link.url()).headers().get("Location");
      String host = URI.create(busy).getHost();
      assertThat(RawHttp.source(link.url()))
          .as("before the first client comes")
          .doesNotContain(host);

      try (RawHttp download = RawHttp.stalled(busy)) {
        assertThat(served.status().workers())
            .filteredOn(worker -> worker.id().equals(host))
            .singleElement()
            .matches(worker -> worker.loadSeconds() > 1 && worker.transferLoad().rank() == 2);
        assertThat(RawHttp.get(served.url("huge", GatewayRoutes.Form.METALINK)).text())
            .contains("<url priority=\"2\">http://" + host, "<size>" + HUGE);
        assertThat(served.gatewayStatus().downloads())
            .extracting(
                Download::state,
                Download::worker,
                Download::link,
                Download::client,
                Download::length)
            .containsExactly(
                tuple(Download.State.ACTIVE, host, link.id(), GatewayFixture.HOST, HUGE));
      }

      assertThat(served.awaitLogged(Download.State.INTERRUPTED, 1).get(0).sentBytes())
          .isBetween(0L, HUGE - 1);
      GatewayFixture.patiently()
          .until(
              () ->
                  served.status().workers().stream()
                      .anyMatch(worker -> worker.id().equals(host) && worker.tasks() == 0));
      assertThat(served.idleTime()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"redirect", "relay"})
  void requestsQueueAndThenAreRefused(String mode) throws IOException {
    try (GatewayFixture served =
        new GatewayFixture(home, mode, GatewayFixture.limits(1, 1, NEVER, NEVER))) {
      served.addHuge("huge", HUGE);
      String url = RawHttp.source(served.url("huge"));
      GatewayFixture.patiently().until(() -> active(served) == 0);
      RawHttp first = RawHttp.stalled(url);
      try (RawHttp second = new RawHttp("GET", url, "Range: bytes=0-9")) {
        GatewayFixture.patiently().until(() -> active(served) == 2);

        RawHttp.Answer third = RawHttp.get(url, "Range: bytes=0-9");
        first.close();

        assertThat(third.status()).isEqualTo(503);
        assertThat(third.headers()).containsKey("Retry-After").doesNotContainKey("Content-Range");
        assertThat(third.text()).contains("1 transfer and a queue of 1", "Try again");
        assertThat(second.answer().body()).hasSize(10);
        served.awaitLogged(Download.State.REFUSED, 1);
      }
    }
  }

  @Test
  void aWaitIsBounded() throws IOException {
    try (GatewayFixture served =
        new GatewayFixture(home, "relay", GatewayFixture.limits(1, 1, 50, NEVER))) {
      served.addHuge("huge", HUGE);
      try (RawHttp first = RawHttp.stalled(served.url("huge"));
          RawFtp ftp = RawFtp.loggedIn(served.url("huge", GatewayRoutes.Form.FTP));
          Socket data = ftp.passive()) {
        assertThat(ftp.ask("RETR " + served.path("huge"))).startsWith("450 No place came free");
      }
    }
  }

  @Test
  void stalledClientsGiveWayToThoseThatWait() throws IOException {
    try (GatewayFixture served =
        new GatewayFixture(home, "relay", GatewayFixture.limits(1, 1, NEVER, 300))) {
      served.addHuge("huge", HUGE);
      byte[] bytes = served.add("small", 1000);
      try (RawHttp stalled = RawHttp.stalled(served.url("huge"));
          RawFtp ftp = RawFtp.loggedIn(served.url("huge", GatewayRoutes.Form.FTP));
          Socket data = ftp.passive()) {
        assertThat(ftp.ask("RETR " + served.path("huge"))).startsWith("150");
        assertThat(RawHttp.get(served.url("small")).body()).isEqualTo(bytes);

        assertThat(stalled.drain()).isLessThan(HUGE);
        assertThat(ftp.reply()).startsWith("426 The client stalled");
        assertThatThrownBy(() -> data.getInputStream().readAllBytes())
            .isInstanceOf(SocketException.class);
      }
    }
  }

  @Test
  void ftpConnectionsAndLinesAreBounded() throws IOException {
    try (GatewayFixture served =
        new GatewayFixture(home, "relay", GatewayFixture.limits(1, 1, NEVER, NEVER))) {
      String url = served.url("", GatewayRoutes.Form.FTP);
      try (RawFtp first = new RawFtp(url);
          RawFtp second = RawFtp.loggedIn(url);
          RawFtp third = new RawFtp(url)) {
        assertThat(third.greeting).startsWith("421 Too many connections");
        assertThat(second.ask("SIZE " + "x".repeat(1500))).isNull();
      }
      GatewayFixture.patiently()
          .until(
              () -> {
                try (RawFtp later = new RawFtp(url)) {
                  return later.greeting.startsWith("220");
                }
              });
    }
  }

  @Test
  void theRelayReadsFromEveryWorkerAndOutlivesOne() throws IOException {
    try (GatewayFixture served = new GatewayFixture(home, "relay", GatewayFixture.ROOMY)) {
      byte[] bytes = served.add("file", 70 << 20);
      try (RawFtp ftp = RawFtp.loggedIn(served.url("file", GatewayRoutes.Form.FTP));
          Socket data = ftp.passive()) {
        ftp.ask("RETR " + served.path("file"));
        GatewayFixture.patiently()
            .until(() -> served.nodes.stream().allMatch(node -> node.chunksSent.get() > 0));

        served.nodes.get(0).stop();

        assertThat(Arrays.mismatch(data.getInputStream().readAllBytes(), bytes)).isEqualTo(-1);
        assertThat(ftp.reply()).startsWith("226");
      }
      served.nodes.get(1).stop();
      assertThat(RawHttp.get(served.url("file")).status()).isEqualTo(500);
    }
  }

  @Tag("long")
  @Test
  void withoutWorkersAClientIsToldToComeBack() throws IOException {
    try (GatewayFixture served = new GatewayFixture(home, "redirect", GatewayFixture.ROOMY)) {
      served.add("file", 1);
      served.nodes.forEach(GatewayFixture.Node::lose);

      assertThat(RawHttp.get(served.url("file")).text()).contains("has no worker now");
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"redirect", "relay"})
  void abandonedRequestsLeaveNothingBehind(String mode) throws IOException {
    try (GatewayFixture served = new GatewayFixture(home, mode, GatewayFixture.ROOMY)) {
      served.addHuge("huge", HUGE);
      String url = RawHttp.source(served.url("huge"));
      long descriptors = count("/proc/self/fd");
      long threads = count("/proc/self/task");

      for (int i = 0; i < 1000; i++) {
        RawHttp.stalled(url).close();
        assertThat(RawHttp.get(url, "Range: bytes=" + i + "-" + (i + 9)).body()).hasSize(10);
      }

      // Pools keep a few threads and connections for longer than this waits.
      GatewayFixture.patiently().until(() -> active(served) == 0);
      GatewayFixture.patiently().until(() -> count("/proc/self/fd") < descriptors + 40);
      GatewayFixture.patiently().until(() -> count("/proc/self/task") < threads + 40);
      GatewayFixture.patiently()
          .until(() -> served.status().workers().stream().allMatch(worker -> worker.tasks() == 0));
    }
  }

  private static long active(GatewayFixture served) {
    return served.gatewayStatus().active().size();
  }

  private static long count(String directory) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of(directory))) {
      return entries.count();
    }
  }
}
