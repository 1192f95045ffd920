package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.URL;

/** One request, sent exactly as it is spelt. Its answer is read only as far as a test asks. */
final class RawHttp implements AutoCloseable {
  private static final Pattern URL = Pattern.compile("http://([^:]+):(\\d+)(.*)");

  private final Socket socket = new Socket();
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int status;

  /** A whole answer. */
  @SuppressWarnings("ArrayRecordComponent")
  record Answer(int status, Map<String, String> headers, byte[] body) {
    String text() {
      return new String(body, UTF_8);
    }
  }

  /** HTTP/1.0, so that a body is never in chunks. */
  RawHttp(String method, String url, String... headerLines) throws IOException {
    Matcher parts = URL.matcher(url);
    assertThat(parts.matches()).as(url).isTrue();
    socket.setSoTimeout(60_000);
    socket.setReceiveBufferSize(64 << 10);
    socket.connect(new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2))));
    String lines =
        Arrays.stream(headerLines).map(line -> line + "\r\n").collect(Collectors.joining());
    socket
        .getOutputStream()
        .write((method + " " + parts.group(3) + " HTTP/1.0\r\n" + lines + "\r\n").getBytes(UTF_8));
  }

  /** Follows a redirect to a worker. */
  static Answer get(String url, String... headerLines) throws IOException {
    Answer answer = once("GET", url, headerLines);
    return answer.status() == 307 ? get(answer.headers().get("Location"), headerLines) : answer;
  }

  static Answer once(String method, String url, String... headerLines) throws IOException {
    try (RawHttp request = new RawHttp(method, url, headerLines)) {
      return request.answer();
    }
  }

  /** Where a file's bytes come from: a worker, or the master if it relays. */
  static String source(String url) throws IOException {
    return once("GET", url, "Range: bytes=0-0").headers().getOrDefault("Location", url);
  }

  /** A client that has been given its headers, and takes no more. */
  static RawHttp stalled(String url) throws IOException {
    RawHttp request = new RawHttp("GET", url);
    assertThat(request.status()).isEqualTo(200);
    return request;
  }

  int status() throws IOException {
    if (status == 0) {
      status = Integer.parseInt(line().substring(9, 12));
      for (String line = line(); !line.isEmpty(); line = line()) {
        int colon = line.indexOf(':');
        headers.put(line.substring(0, colon), line.substring(colon + 1).strip());
      }
    }
    return status;
  }

  Answer answer() throws IOException {
    return new Answer(status(), headers, socket.getInputStream().readAllBytes());
  }

  /** The number of bytes until the connection ends. */
  long drain() throws IOException {
    return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next; (next = socket.getInputStream().read()) != '\n'; line.append((char) next)) {
      if (next < 0) {
        throw new EOFException(line.toString());
      }
    }
    return line.toString().strip();
  }
}
