package io.evenkeel.transfer.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.transfer.download.Download;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HTTPS and FTPS under an operator's certificate, which the stock clients verify. */
class CertificateTest {
  private static final String PASSWORD = "the operator's";
  private static final String KEYTOOL = System.getProperty("java.home") + "/bin/keytool";

  @TempDir private Path home;

  @Test
  void aCertificateForEveryHostKeepsTheRedirects() throws IOException {
    try (GatewayFixture served = serve("ip:127.0.0.1,ip:127.0.0.2,ip:127.0.0.3")) {
      byte[] bytes = served.add("tree/file", 5 << 20);
      served.add("tree/empty", 0);
      String https = served.url("tree/file");
      String ftps = served.url("tree/file", GatewayRoutes.Form.FTP);
      String metalink = served.url("tree/file", GatewayRoutes.Form.METALINK);
      assertThat(List.of(https, metalink)).allMatch(url -> url.startsWith("https://"));
      assertThat(ftps).startsWith("ftps://");
      assertThat(served.link("tree", GatewayRoutes.Form.HTTP, 60).uncertified()).isFalse();

      for (List<String> client :
          List.of(
              List.of("curl", "-fsSLO", "--cacert", "ca.pem", "-C", "-", https),
              List.of("curl", "-fsSO", "--cacert", "ca.pem", "-C", "-", ftps),
              List.of("wget", "-c", "--ca-certificate=ca.pem", https),
              List.of("wget", "-c", "--ca-certificate=ca.pem", "--ftps-implicit", ftps),
              List.of("aria2c", "-c", "--ca-certificate=ca.pem", metalink))) {
        Files.write(out().resolve("file"), Arrays.copyOf(bytes, 1 << 20));
        StockClient.run(out(), client.toArray(String[]::new));
        assertThat(out().resolve("file")).as("%s", client).hasBinaryContent(bytes);
      }
      String tree = served.url("tree", GatewayRoutes.Form.FTP);
      // lftp matches no addresses in a certificate, only names.
      StockClient.run(
          out(),
          "lftp",
          "-c",
          "set ssl:ca-file ca.pem; set ssl:check-hostname no; mirror " + tree + " copy");

      assertThat(out().resolve("copy/file")).hasBinaryContent(bytes);
      assertThat(out().resolve("copy/empty")).isEmptyFile();
      assertThat(served.awaitLogged(Download.State.COMPLETE, 5))
          .filteredOn(line -> line.protocol().equals("http"))
          .isNotEmpty()
          .allMatch(line -> line.worker() != null);
      StockClient.start(out(), "curl", "-fsS", https.replace("https:", "http:")).fail();
    }
  }

  @Test
  void theMasterRelaysIfAWorkerIsNotCovered() throws IOException {
    try (GatewayFixture served = serve("ip:127.0.0.1,ip:127.0.0.2")) {
      byte[] bytes = served.add("file", 1 << 20);

      StockClient.run(out(), "curl", "-fsSO", "--cacert", "ca.pem", served.url("file"));

      assertThat(out().resolve("file")).hasBinaryContent(bytes);
      assertThat(served.awaitLogged(Download.State.COMPLETE, 1))
          .allMatch(line -> line.worker() == null);
      String metalink = served.url("file", GatewayRoutes.Form.METALINK);
      assertThat(StockClient.run(out(), "curl", "-fsS", "--cacert", "ca.pem", metalink))
          .containsOnlyOnce("<url ")
          .contains("https://" + GatewayFixture.HOST);
    }
  }

  @Test
  void aTransferThatIsCutOffFails() throws IOException {
    try (GatewayFixture served = serve("dns:elsewhere.example")) {
      served.addHuge("file", 1L << 30);
      GatewayRoutes.Link link = served.link("file", GatewayRoutes.Form.FTP, 60);
      assertThat(link.uncertified()).isTrue();
      StockClient curl =
          StockClient.start(out(), "curl", "-sSk", "--limit-rate", "10m", "-O", link.url());
      GatewayFixture.patiently().until(() -> out().resolve("file").toFile().length() > 0);

      served.revoke();

      curl.fail();
      served.awaitLogged(Download.State.INTERRUPTED, 1);
    }
  }

  @Test
  void aStoreThatCannotServeIsRefusedWithTheRemedy() throws IOException {
    File expired = store("dns:a.example", "-startdate", "-10d");
    File text = Files.writeString(home.resolve("key.pem"), "-----BEGIN PRIVATE KEY-----").toFile();

    assertThatThrownBy(() -> GatewayCertificate.read(expired, PASSWORD))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(expired.toString(), "expired at");
    assertThatThrownBy(() -> GatewayCertificate.read(expired, "wrong"))
        .hasMessageContaining(GatewayCertificate.PASSWORD_VARIABLE);
    assertThatThrownBy(() -> GatewayCertificate.read(text, PASSWORD))
        .hasMessageContaining("openssl pkcs12");
    assertThatThrownBy(() -> GatewayCertificate.read(home.toFile(), PASSWORD))
        .hasMessageContaining("not a file");
  }

  private GatewayFixture serve(String names) throws IOException {
    File store = store(names);
    keytool("-exportcert", "-rfc", "-file", "ca.pem");
    return new GatewayFixture(
        home,
        "redirect",
        GatewayFixture.ROOMY,
        Optional.of(GatewayCertificate.read(store, PASSWORD)));
  }

  private File store(String names, String... more) throws IOException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=Gateway",
                "-validity",
                "2",
                "-ext",
                "bc:c",
                "-ext",
                "san=" + names));
    words.addAll(List.of(more));
    keytool(words.toArray(String[]::new));
    return out().resolve("key.p12").toFile();
  }

  private void keytool(String... words) throws IOException {
    Stream<String> common =
        Stream.of(
            KEYTOOL, "-J-XX:TieredStopAtLevel=1", "-keystore", "key.p12", "-storepass", PASSWORD);
    StockClient.run(out(), Stream.concat(common, Stream.of(words)).toArray(String[]::new));
  }

  private Path out() {
    return home.resolve("out");
  }
}
