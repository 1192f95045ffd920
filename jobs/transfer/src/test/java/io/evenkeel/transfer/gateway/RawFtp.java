package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;

/** An FTP control connection, driven a command at a time. */
final class RawFtp implements AutoCloseable {
  final String greeting;
  private final URI link;
  private final Socket socket;
  private final BufferedReader replies;

  RawFtp(String url) throws IOException {
    link = URI.create(url);
    socket = new Socket(link.getHost(), link.getPort());
    socket.setSoTimeout(60_000);
    replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    greeting = reply();
  }

  static RawFtp loggedIn(String url) throws IOException {
    RawFtp ftp = new RawFtp(url);
    assertThat(ftp.logIn()).startsWith("230");
    return ftp;
  }

  String logIn() throws IOException {
    String[] account = link.getUserInfo().split(":", -1);
    ask("USER " + account[0]);
    return ask("PASS " + account[1]);
  }

  String ask(String command) throws IOException {
    socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
    return reply();
  }

  String reply() throws IOException {
    return replies.readLine();
  }

  Socket passive() throws IOException {
    return new Socket(
        link.getHost(), Integer.parseInt(ask("EPSV").replaceAll(".*\\|(\\d+)\\|.*", "$1")));
  }

  byte[] transfer(String command) throws IOException {
    try (Socket data = passive()) {
      assertThat(ask(command)).startsWith("150");
      byte[] bytes = data.getInputStream().readAllBytes();
      assertThat(reply()).startsWith("226");
      return bytes;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
