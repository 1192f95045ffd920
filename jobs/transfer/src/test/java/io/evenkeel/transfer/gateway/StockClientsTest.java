package io.evenkeel.transfer.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.download.Download;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** curl, wget, aria2 and lftp, each given a link just as it is. */
class StockClientsTest {
  private static final List<String> NAMES =
      List.of("a%25.txt", "a b", "a+b", "a#b", "x[1]", "данные.csv", "a;b=c?d", "-l", "it's");
  private static final int LARGE = 24 << 20;

  private GatewayFixture served;
  private Path out;

  @BeforeEach
  void serve(@TempDir Path home) throws IOException {
    served = new GatewayFixture(home, "redirect", GatewayFixture.ROOMY);
    out = Files.createDirectory(home.resolve("out"));
  }

  @AfterEach
  void stop() {
    served.close();
  }

  @Test
  void awkwardNamesArriveExactlyByEveryProtocol() throws IOException {
    for (String name : NAMES) {
      byte[] bytes = served.add("names/" + name, 1000);
      for (GatewayRoutes.Form form : GatewayRoutes.Form.values()) {
        String url = served.url("names/" + name, form);
        if (form != GatewayRoutes.Form.METALINK) {
          run("curl", "-fsSL", "-o", "copy", url);
          assertArrived("copy", bytes);
          run("wget", "--no-glob", url);
          assertArrived(asWgetSaves(name), bytes);
        }
        run("aria2c", url);
        assertArrived(name, bytes);
      }
    }
  }

  @Test
  void aTreeIsMirrored() throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    for (String name : NAMES) {
      files.put("sub dir/" + name, served.add("tree/sub dir/" + name, 100));
    }
    files.put("empty", served.add("tree/empty", 0));
    Files.createDirectory(served.path("tree/nothing"));
    String ftp = served.url("tree", GatewayRoutes.Form.FTP);
    int above = served.root.getNameCount() + 1;

    run("lftp", "-c", "mirror " + ftp + " mlsd");
    run("lftp", "-c", "set ftp:use-mlsd no; mirror " + ftp + " list");
    run("wget", "-r", "-nH", "--cut-dirs=" + above, "-P", "wget-ftp", ftp);
    run(
        "wget",
        "-r",
        "-np",
        "-nH",
        "--cut-dirs=" + (above + 1),
        "-P",
        "wget-http",
        served.url("tree"));

    for (String copy : List.of("mlsd", "list", "wget-ftp", "wget-http")) {
      for (var file : files.entrySet()) {
        String name = copy + "/" + file.getKey();
        assertArrived(copy.startsWith("wget") ? asWgetSaves(name) : name, file.getValue());
      }
    }
    assertThat(out.resolve("mlsd/nothing")).isEmptyDirectory();
    assertThat(Files.getLastModifiedTime(out.resolve("mlsd/nothing")).to(TimeUnit.SECONDS))
        .isEqualTo(Files.getLastModifiedTime(served.path("tree/nothing")).to(TimeUnit.SECONDS));
  }

  @Test
  void namesThatFtpCannotSpellStillFetchTheirOwnFiles() throws IOException {
    served.add("odd/a", 1);
    for (String name : List.of("a ", " a", "a\nb")) {
      byte[] bytes = served.add("odd/" + name, 20);
      run("curl", "-fsS", "-o", "copy", served.url("odd/" + name, GatewayRoutes.Form.FTP));
      assertArrived("copy", bytes);
      run("curl", "-fsSL", "-o", "copy", served.url("odd/" + name));
      assertArrived("copy", bytes);
    }
    assertThat(run("curl", "-fsSl", served.url("odd", GatewayRoutes.Form.FTP)).lines())
        .containsExactlyInAnyOrder("a", "a␠", "␠a", "a␊b");
  }

  @Test
  void anInterruptedDownloadResumesUnlessTheFileHasChanged() throws IOException {
    byte[] bytes = served.add("file", LARGE);
    List<List<String>> resumers = new ArrayList<>();
    for (GatewayRoutes.Form form : List.of(GatewayRoutes.Form.HTTP, GatewayRoutes.Form.FTP)) {
      String url = served.url("file", form);
      resumers.add(List.of("curl", "-fsSLO", "-C", "-", url));
      resumers.add(List.of("wget", "-c", url));
      resumers.add(List.of("aria2c", "-c", url));
      resumers.add(List.of("lftp", "-c", "get -c " + url));
    }
    StockClient slow =
        StockClient.start(out, "curl", "-sLO", "--limit-rate", "2m", served.url("file"));
    GatewayFixture.patiently().until(() -> out.resolve("file").toFile().length() > 1 << 20);
    slow.process().destroyForcibly().onExit().join();
    byte[] part = Files.readAllBytes(out.resolve("file"));
    assertThat(part.length).isLessThan(LARGE);

    for (List<String> resumer : resumers) {
      Files.write(out.resolve("file"), part);
      run(resumer.toArray(String[]::new));
      assertArrived("file", bytes);
    }
    assertThat(served.awaitLogged(Download.State.COMPLETE, 1))
        .filteredOn(line -> line.offset() > 0)
        .extracting(Download::protocol)
        .contains("http", "ftp");

    Files.write(served.path("file"), new byte[LARGE]);
    for (List<String> resumer : resumers) {
      Files.write(out.resolve("file"), part);
      StockClient.start(out, resumer.toArray(String[]::new)).fail();
      assertArrived("file", part);
    }
  }

  @Test
  void aria2FetchesFromBothWorkersAndSurvivesTheLossOfOne() throws IOException {
    byte[] bytes = served.add("file", LARGE);
    String url = served.url("file", GatewayRoutes.Form.METALINK);

    StockClient aria2 = StockClient.start(out, "aria2c", "-k1M", "--max-download-limit=12M", url);
    GatewayFixture.patiently()
        .until(
            () ->
                served.awaitLogged(Download.State.ACTIVE, 1).stream()
                        .map(Download::worker)
                        .distinct()
                        .count()
                    == 2);
    served.nodes.get(0).lose();

    aria2.succeed();
    assertArrived("file", bytes);
  }

  @Test
  void aFileThatChangesInMidTransferIsNeverReportedWhole() throws IOException {
    List<StockClient> clients = new ArrayList<>();
    served.addHuge("file", 1L << 30);
    for (GatewayRoutes.Form form : List.of(GatewayRoutes.Form.HTTP, GatewayRoutes.Form.FTP)) {
      String url = served.url("file", form);
      clients.add(
          StockClient.start(out, "curl", "-sSL", "--limit-rate", "40m", "-o", "/dev/null", url));
      clients.add(
          StockClient.start(out, "wget", "-t1", "--limit-rate=40m", "-O", "/dev/null", url));
    }
    GatewayFixture.patiently()
        .until(
            () ->
                served.gatewayStatus().downloads().stream()
                        .filter(each -> each.sentBytes() > 0)
                        .count()
                    == 4);

    Files.setLastModifiedTime(served.path("file"), FileTime.fromMillis(0));

    for (StockClient client : clients) {
      client.fail();
    }
    assertThat(served.awaitLogged(Download.State.FAILED, 4))
        .allMatch(line -> line.reason().contains("has changed"));
    assertThat(served.gatewayStatus().completed()).isZero();
  }

  /** wget 1.21 decodes the name under which it saves a file twice, whatever the server. */
  private String asWgetSaves(String name) {
    return Files.exists(FileSystems.localPath(out + "/" + name)) ? name : name.replace("%25", "%");
  }

  private String run(String... words) throws IOException {
    return StockClient.run(out, words);
  }

  private void assertArrived(String name, byte[] bytes) throws IOException {
    Path copy = FileSystems.localPath(out + "/" + name);
    assertThat(Files.readAllBytes(copy)).as(name).isEqualTo(bytes);
    Files.delete(copy);
  }
}
