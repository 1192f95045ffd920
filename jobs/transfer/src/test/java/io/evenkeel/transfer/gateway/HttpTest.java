package io.evenkeel.transfer.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.common.json.Json;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** RFC 9110, from workers and through the master. */
@ParameterizedClass
@ValueSource(strings = {"redirect", "relay"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpTest {
  private static final int LENGTH = 9_000_001;

  @Parameter private String mode;
  private GatewayFixture served;
  private byte[] bytes;
  private String url;

  @BeforeParameterizedClassInvocation(injectArguments = false)
  void serve(@TempDir Path home) throws IOException {
    served = new GatewayFixture(home, mode, GatewayFixture.ROOMY);
    bytes = served.add("file", LENGTH);
    url = served.url("file");
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  void stop() {
    served.close();
  }

  @Test
  void aFileComesFromAWorkerUnlessTheMasterRelays() throws IOException {
    assertThat(RawHttp.once("GET", url).status()).isEqualTo(mode.equals("relay") ? 200 : 307);
    assertThat(RawHttp.get(url).body()).isEqualTo(bytes);
  }

  @Test
  void headHasTheHeadersOfGetAndIgnoresARange() throws IOException {
    RawHttp.Answer head = RawHttp.once("HEAD", url, "Range: bytes=0-0");
    Map<String, String> expected = RawHttp.get(url).headers();
    expected.remove("Date");

    assertThat(head.status()).isEqualTo(200);
    assertThat(head.body()).isEmpty();
    assertThat(head.headers())
        .containsAllEntriesOf(expected)
        .containsEntry("Content-Length", "" + LENGTH)
        .containsEntry("Accept-Ranges", "bytes")
        .containsKeys("ETag", "Last-Modified");
  }

  @Test
  void everyFormOfRangeGetsExactlyItsBytes() throws IOException {
    assertRange("0-0", 0, 0);
    assertRange("4194303-4194304", 4194303, 4194304);
    assertRange("100-", 100, LENGTH - 1);
    assertRange("-7", LENGTH - 7, LENGTH - 1);
    assertRange("-99999999999999999999", 0, LENGTH - 1);
    assertRange("9000000-99999999999999999999", LENGTH - 1, LENGTH - 1);
    assertRange("99999999-, 5-6", 5, 6);
  }

  @Test
  void aRangePastTheEndIsRefusedAndAMalformedOneIgnored() throws IOException {
    for (String range : List.of("bytes=" + LENGTH + "-", "bytes=-0")) {
      RawHttp.Answer answer = RawHttp.get(url, "Range: " + range);
      assertThat(answer.status()).isEqualTo(416);
      assertThat(answer.headers()).containsEntry("Content-Range", "bytes */" + LENGTH);
    }
    for (String range : List.of("bytes=5-4", "lines=1-2", "bytes=0-,0-")) {
      assertThat(RawHttp.get(url, "Range: " + range).status()).as(range).isEqualTo(200);
    }
  }

  @Test
  void severalRangesComeAsParts() throws IOException {
    Files.writeString(served.path("digits"), "0123456789");

    RawHttp.Answer answer = RawHttp.get(served.url("digits"), "Range: bytes=7-8,1-3");

    String boundary =
        answer.headers().get("Content-Type").replace("multipart/byteranges; boundary=", "");
    String part =
        "\r\n--" + boundary + "\r\nContent-Type: application/octet-stream\r\nContent-Range: bytes ";
    assertThat(answer.text())
        .isEqualTo(
            part + "7-8/10\r\n\r\n78" + part + "1-3/10\r\n\r\n123\r\n--" + boundary + "--\r\n")
        .hasSize(Integer.parseInt(answer.headers().get("Content-Length")));
  }

  @Test
  void conditionsAreJudgedInTheOrderOfTheStandard() throws IOException {
    Map<String, String> head = RawHttp.once("HEAD", url).headers();
    String tag = head.get("ETag");
    String time = head.get("Last-Modified");
    String longAgo = "Sunday, 06-Nov-05 08:49:37 GMT";

    assertThat(status("If-Range: " + tag)).isEqualTo(206);
    assertThat(status("If-Range: " + time)).isEqualTo(206);
    assertThat(status("If-Range: W/" + tag)).isEqualTo(200);
    assertThat(status("If-Range: \"other\"")).isEqualTo(200);
    assertThat(status("If-Range: " + longAgo)).isEqualTo(200);
    assertThat(status("If-None-Match: \"other\", W/" + tag)).isEqualTo(304);
    assertThat(status("If-Modified-Since: " + time)).isEqualTo(304);
    assertThat(status("If-Modified-Since: yesterday")).isEqualTo(206);
    assertThat(status("If-None-Match: \"other\"", "If-Modified-Since: " + time)).isEqualTo(206);
    assertThat(status("If-Match: W/" + tag)).isEqualTo(412);
    assertThat(status("If-Unmodified-Since: " + longAgo)).isEqualTo(412);
    assertThat(status("If-Match: *", "If-Unmodified-Since: " + longAgo)).isEqualTo(206);
  }

  @Test
  void offsetsPastFourGibibytesAreExact() throws IOException {
    long offset = (5L << 30) + 3;
    try (RandomAccessFile file = new RandomAccessFile(served.path("huge").toFile(), "rw")) {
      file.seek(offset);
      file.writeBytes("the end");
    }

    RawHttp.Answer answer = RawHttp.get(served.url("huge"), "Range: bytes=" + offset + "-");

    assertThat(answer.text()).isEqualTo("the end");
    assertThat(answer.headers())
        .containsEntry("Content-Range", "bytes 5368709123-5368709129/5368709130");
    try (RawFtp ftp = RawFtp.loggedIn(served.url("huge", GatewayRoutes.Form.FTP));
        Socket data = ftp.passive()) {
      assertThat(ftp.ask("SIZE " + served.path("huge"))).isEqualTo("213 5368709130");
      assertThat(ftp.ask("REST " + offset)).startsWith("350");
      assertThat(ftp.ask("RETR " + served.path("huge"))).startsWith("150");
      assertThat(data.getInputStream()).hasContent("the end");
    }
  }

  @Test
  void anEmptyFileIsAWholeDownload() throws IOException {
    served.add("empty", 0);

    RawHttp.Answer answer = RawHttp.get(served.url("empty"));

    assertThat(answer.status()).isEqualTo(200);
    assertThat(answer.headers()).containsEntry("Content-Length", "0");
    assertThat(RawHttp.get(served.url("empty"), "Range: bytes=0-").status()).isEqualTo(416);
  }

  @Test
  void listingsKeepNamesAsTextAndPinTheirFiles() throws IOException {
    byte[] content = served.add("listed/<b>\"&.html", 5);
    served.add("listed/sub/other", 1);
    String directory = served.url("listed");

    assertThat(RawHttp.get(directory).text())
        .contains(
            "<a href=\"./%3Cb%3E%22%26.html\">&lt;b&gt;&quot;&amp;.html</a>", "href=\"./sub/\"")
        .doesNotContain("<b>", "../");
    assertThat(RawHttp.get(directory + "sub").headers().get("Location")).endsWith("/sub/");
    RawHttp.Answer json = RawHttp.get(directory, "Accept: application/json");
    assertThat(json.body()).isEqualTo(RawHttp.get(directory + "?format=json").body());
    JsonNode entries = Json.read(json.body(), JsonNode.class).get("entries");
    assertThat(entries.findValuesAsText("name")).containsExactly("<b>\"&.html", "sub");
    assertThat(entries.findValuesAsText("type")).containsExactly("file", "directory");
    String pinned = entries.get(0).get("url").asText();
    assertThat(RawHttp.get(pinned).body()).isEqualTo(content);
    assertThat(RawHttp.get(pinned).headers().get("Content-Disposition")).startsWith("attachment");
    served.add("listed/<b>\"&.html", 6);
    assertThat(RawHttp.get(pinned).status()).isEqualTo(410);
  }

  @Test
  void nothingCanBeWrittenAndRequestsAreBounded() throws IOException {
    for (String method : List.of("PUT", "POST", "DELETE")) {
      assertThat(RawHttp.once(method, url).status()).isEqualTo(405);
    }
    try (RawHttp large = new RawHttp("GET", url, "X: " + "x".repeat(33_000))) {
      assertThat(large.status()).isEqualTo(431);
    }
  }

  private int status(String... conditions) throws IOException {
    String[] lines =
        Stream.concat(Stream.of(conditions), Stream.of("Range: bytes=0-1")).toArray(String[]::new);
    return RawHttp.get(url, lines).status();
  }

  private void assertRange(String range, int first, int last) throws IOException {
    RawHttp.Answer answer = RawHttp.get(url, "Range: bytes=" + range);
    assertThat(answer.status()).as(range).isEqualTo(206);
    assertThat(answer.headers())
        .containsEntry("Content-Range", "bytes " + first + "-" + last + "/" + LENGTH)
        .containsEntry("Content-Length", "" + (last - first + 1));
    assertThat(answer.body()).isEqualTo(Arrays.copyOfRange(bytes, first, last + 1));
  }
}
