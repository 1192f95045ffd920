package io.evenkeel.sandbox;

import static io.evenkeel.sandbox.harness.SourceTree.BLOCK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Browser;
import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.ControlPort;
import io.evenkeel.sandbox.harness.DeclaredRoutes;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Paused;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.SourceTree;
import io.evenkeel.sandbox.harness.StandingApplication;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** One application that serves all of HDFS. The tests that harm it come last. */
@EndToEnd
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServeIT {
  private static final List<String> STREAMS = List.of("HTTP", "FTP");

  private StandingApplication application;
  private TestCluster cluster;
  private SourceTree tree;
  private Path copy;

  @BeforeAll
  void start(TestCluster whole) throws IOException {
    application =
        StandingApplication.start(
            whole,
            "--serve",
            "/",
            "-Devenkeel.idle-timeout=1s",
            // Below the ports that the system hands out, so that no daemon is among them.
            "-Devenkeel.serve.http-ports=23500-23519",
            "-Devenkeel.serve.ftp-ports=23500-23519",
            "-Devenkeel.serve.ftp-passive-ports=23520-23529",
            "-Devenkeel.serve.worker-ports=23530-23539",
            "-Ddfs.client.retry.window.base=10");
  }

  @BeforeEach
  void awaitWorkers(TestCluster own) throws IOException {
    cluster = own;
    tree = new SourceTree(own, "models");
    copy = own.shell().path("copy");
    application.port().awaitWorkers(2);
  }

  @Test
  @Tag("long")
  void aFileThatTheOwnerMayNotReadIsForbidden() throws Exception {
    tree.add("private", 100);
    cluster.fs().setPermission(tree.path("private"), new FsPermission("600"));
    cluster.fs().mkdirs(cluster.path("staging"));
    cluster.fs().setOwner(cluster.path("staging"), "guest", null);
    Command guest =
        cluster.evenkeel("--staging-dir", cluster.path("staging")).env("HADOOP_USER_NAME", "guest");
    String id =
        guest
            .with("start", "--serve", tree.root(), "--workers", 1, "--worker-memory", "512m")
            .run()
            .assertSuccess()
            .stdout()
            .strip();
    String link =
        guest.with("url", tree.path("private"), "--app", id).run().assertSuccess().stdout().strip();

    Outcome download = cluster.shell().stockClient("curl", "-sL", "-w", "%{http_code}", link).run();

    assertThat(download.stdout()).contains("may not read").endsWith("403");
  }

  /** It is here because only an application that serves has every route. */
  @Test
  void everyRouteWantsTheSecretAndASoundMessageWhileAJobCarriesOn() throws Exception {
    ControlPort port = application.port();
    Path tasks =
        Files.writeString(
            cluster.shell().path("tasks"), "until [ -e %s ]; do sleep 0.1; done\n".formatted(copy));
    Running job =
        application.evenkeel("run", tasks, "--results", cluster.path("results"), "--json").start();
    port.awaitJob(0);
    URI worker =
        application.portsOf(application.processes().workers().get(0)).stream()
            .filter(address -> address.getPort() / 10 != 2353)
            .findFirst()
            .orElseThrow();
    Set<String> takingAnEmptyObject =
        Set.of("/v1/status", "/v1/workers", "/v1/runtime", "/v1/stop", "/v1/serve/revoke");

    assertThat(DeclaredRoutes.all())
        .contains("/v1/jobs/submit", "/v1/workers/report", "/v1/data/send", "/v1/serve/link");
    for (String route : DeclaredRoutes.all()) {
      URI address = (route.equals("/v1/data/send") ? worker : port.address()).resolve(route);
      assertThat(port.post(address, "{}").statusCode()).as(route).isEqualTo(401);
      assertThat(port.post(address, "{}", "00".repeat(32)).statusCode()).as(route).isEqualTo(401);
      for (String malformed :
          List.of(
              "",
              "null",
              "{\"id\":",
              "[]",
              "{\"x\":".repeat(5000),
              takingAnEmptyObject.contains(route) ? "{}{}" : "{\"workers\": -1}")) {
        assertThat(port.post(address, malformed, port.secret()).statusCode())
            .as(route + " " + malformed)
            .isIn(400, 422);
      }
      try (Socket socket = new Socket(address.getHost(), address.getPort())) {
        String oversized =
            String.join(
                "\r\n",
                "POST " + route + " HTTP/1.1",
                "Host: x",
                "Authorization: Bearer " + port.secret(),
                "Content-Length: 20000000",
                "",
                "{");
        socket.getOutputStream().write(oversized.getBytes(UTF_8));
        assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 413");
      }
    }
    Files.createFile(copy);

    assertThat(job.awaitExit().assertSuccess().json().get("retries").asInt()).isZero();
    assertThat(cluster.yarn().getApplicationAttempts(application.id())).hasSize(1);
  }

  @Test
  void urlPrintsOneLinkAndTheDownloadIsLoggedWithoutIt() throws Exception {
    tree.add("x[1] %25", 3 * BLOCK + 5);

    Outcome printed = application.evenkeel("url", tree.path("x[1] %25")).run().assertSuccess();

    String url = printed.stdout().strip();
    assertThat(printed.stdout())
        .matches("http://[^/]+:235[01]\\d/\\S+\n")
        .doesNotContain(application.port().secret());
    assertThat(curl(url, "-w", "%{url_effective}").run().assertSuccess().stdout())
        .containsPattern(":2353\\d/");
    tree.assertIsCopy("x[1] %25", copy);
    Patience.await("the log's line")
        .until(
            () ->
                cluster
                    .logs(application.id())
                    .lines()
                    .anyMatch(
                        line ->
                            line.contains("/x[1] %25\"")
                                && line.contains("\"state\":\"complete\"")));
    assertThat(cluster.logs(application.id())).doesNotContain(url.split("/", -1)[3]);
    assertThat(application.evenkeel("status").run().assertSuccess().stdout())
        .contains("Serving hdfs://")
        .containsPattern("complete .*/x\\[1] %25");
  }

  @Test
  void thePageShowsADownloadAndABrowserShowsAListing() throws Exception {
    String markup = "<img src=x onerror=console.error(1)>";
    tree.add("sub/" + markup, 10);
    curl(link(tree.path("sub/" + markup), "HTTP")).run().assertSuccess();

    try (Browser browser = new Browser()) {
      browser.open(cluster.yarn().getApplicationReport(application.id()).getTrackingUrl());
      browser.awaitText("#downloads tbody tr", markup);
      browser.awaitText("#downloads tbody tr", "10 B of 10 B");

      browser.open(link(tree.root(), "HTTP"));
      browser.find("a[href='./sub/']").click();
      browser.awaitText("td a", markup);
      browser.assertNoComplaints();
    }
  }

  @Test
  void everyKindOfFileArrivesByHttpAndByFtp() throws Exception {
    for (int length : new int[] {0, 1, 511, 513, BLOCK - 1, BLOCK, BLOCK + 1}) {
      tree.add("sizes/" + length, length);
    }
    for (String name : List.of("a%25.txt", "a b", "a+b", "a#b", "x[1]", "данные.csv")) {
      tree.add("names/" + name, 10);
    }
    tree.erasureCoded("striped")
        .add("striped/large", 5 * BLOCK + 5)
        .encrypted("zone")
        .add("zone/large", 3 * BLOCK + 5);

    try (FSDataOutputStream open = tree.addOpen("open", 1234)) {
      for (String form : STREAMS) {
        String mirror = "mirror " + link(tree.root(), form) + " " + form;
        cluster.shell().stockClient("lftp", "-c", mirror).run().assertSuccess();

        tree.assertCopiedTo(cluster.shell().path(form));
      }
    }
  }

  @Test
  void theLinkToAnOpenFileGivesTheBytesThatItHad() throws Exception {
    try (FSDataOutputStream open = tree.addOpen("open", 1234)) {
      List<String> links = List.of(link(tree.path("open"), "HTTP"), link(tree.path("open"), "FTP"));
      open.write(new byte[100]);
      open.hflush();

      for (String link : links) {
        curl(link).run().assertSuccess();
        tree.assertIsCopy("open", copy);
      }
    }
  }

  @Test
  void aMissingBlockIsNeverACompleteDownload() throws Exception {
    tree.add("file", 4 * BLOCK);
    var third =
        cluster.fs().getClient().getLocatedBlocks(tree.path("file").toUri().getPath(), 0).get(2);
    cluster.miniHdfs().corruptBlockOnDataNodesByDeletingBlockFile(third.getBlock());

    for (String form : STREAMS) {
      assertThat(curl(link(tree.path("file"), form)).run().status()).isNotZero();
      assertThat(Files.size(copy)).isLessThanOrEqualTo(2 * BLOCK);
    }
    application
        .port()
        .awaitStatus(
            "two failures",
            status ->
                status.get("serving").findValuesAsText("reason").stream()
                        .filter(reason -> reason.contains("is missing"))
                        .count()
                    == 2);
  }

  @Test
  void aFileReplacedInMidDownloadGivesNoByteOfItsSuccessor() throws Exception {
    // Beyond what sockets hold, and beyond the blocks that an HDFS stream knows when it is opened.
    tree.add("file", 40 * BLOCK);
    byte[] first;
    try (InputStream in = cluster.fs().open(tree.path("file"))) {
      first = in.readAllBytes();
    }
    String link = link(tree.path("file"), "HTTP");
    Running client = curl(link, "--limit-rate", "8m").start();
    Patience.await("the first bytes").until(() -> copy.toFile().length() > 0);

    try (Paused paused = Paused.one(client.process())) {
      cluster.fs().rename(tree.path("file"), tree.path("old"));
      tree.add("file", 40 * BLOCK);
    }

    client.awaitExit().assertStatus(18);
    byte[] got = Files.readAllBytes(copy);
    assertThat(Arrays.mismatch(got, first)).isEqualTo(got.length);
    assertThat(curl(link, "-C", "-").run().assertStatus(22).stderr()).contains("410");
  }

  @Test
  void neitherSecretsNorOtherViewsOfHdfsAreServed() throws Exception {
    tree.add("deleted", 1);
    cluster.fs().allowSnapshot(tree.root());
    var snapshot = cluster.fs().createSnapshot(tree.root(), "s");
    try {
      String all = link(new org.apache.hadoop.fs.Path("/"), "HTTP");
      String file = tree.path("deleted").toString().substring(1);
      String home = cluster.fs().getHomeDirectory().toUri().getPath().substring(1);
      long inode = cluster.fs().getClient().getFileInfo("/" + file).getFileId();
      curl(all + file).run().assertSuccess();

      for (String path :
          List.of(
              home + "/.evenkeel/" + application.id() + "/secret",
              ".reserved/raw/" + file,
              ".reserved/.inodes/" + inode,
              file.replace("/deleted", "/.snapshot/s/deleted"),
              file + "/beneath",
              "a:b")) {
        assertThat(curl(all + path).run().stderr()).as(path).containsPattern("error: 40[34]");
      }
      curl(link(snapshot, "HTTP") + "deleted").run().assertSuccess();
    } finally {
      cluster.fs().deleteSnapshot(tree.root(), "s");
    }
  }

  @Test
  @Tag("long")
  @Order(Order.DEFAULT + 1)
  void aria2OutlivesAWorker() throws Exception {
    tree.add("file", 24 * BLOCK);
    String link = link(tree.path("file"), "METALINK");
    Running aria2 =
        cluster.shell().stockClient("aria2c", "-k1M", "--max-download-limit=8M", link).start();
    Patience.await("the first bytes")
        .until(() -> cluster.shell().path("file").toFile().length() > 0);

    application.processes().workers().get(0).destroyForcibly();

    aria2.awaitExit().assertSuccess();
    tree.assertIsCopy("file", cluster.shell().path("file"));
  }

  @Test
  @Tag("long")
  @Order(Order.DEFAULT + 2)
  void aNewMasterKeepsLinksAndRevocations() throws Exception {
    tree.add("file", 100);
    String revoked = onWorker(link(tree.path("file"), "HTTP"));
    application.evenkeel("revoke").run().assertSuccess();
    String kept = onWorker(link(tree.path("file"), "HTTP"));

    application.processes().awaitMaster().destroyForcibly();

    Patience.await("a new master").until(() -> curl(kept).run().status() == 0);
    assertThat(curl(revoked).run().stderr()).contains("403");
  }

  @Test
  @Tag("long")
  void theMasterRelaysIfToldTo(TestCluster own) throws Exception {
    tree.add("file", 9 * BLOCK);
    StandingApplication relay =
        StandingApplication.start(own, "--serve", tree.root(), "--serve-mode", "relay");
    String url =
        relay
            .evenkeel("url", tree.path("file"), "--json")
            .run()
            .assertSuccess()
            .json()
            .get("url")
            .asText();

    assertThat(curl(url, "-w", "%{num_redirects}").run().assertSuccess().stdout()).isEqualTo("0");
    tree.assertIsCopy("file", copy);
    assertThat(relay.evenkeel("url", "/tmp").run().assertStatus(2).stderr())
        .contains("is not within");
    assertThat(own.evenkeel("start", "--serve", tree.path("file")).run().assertStatus(2).stderr())
        .contains("is not one directory");
  }

  private String link(org.apache.hadoop.fs.Path path, String form) throws Exception {
    Map<String, Object> request =
        Map.of(
            "path", cluster.fs().makeQualified(path).toUri(), "form", form, "lifetimeSeconds", 600);
    return application.port().call("/v1/serve/link", request).get("url").asText();
  }

  private String onWorker(String link) {
    return curl(link, "-w", "%{url_effective}").run().assertSuccess().stdout();
  }

  private Command curl(String link, Object... options) {
    return cluster.shell().stockClient("curl", "-fsSL", "-o", copy, link).with(options);
  }
}
