package io.evenkeel.common.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.settings.PortRange;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RpcFactoryTest {
  record Word(@JsonProperty("text") String text) {}

  private static final Route<Word, Word> ECHO = new Route<>("/v1/echo", Word.class, Word.class);
  private static final PortRange ANY = new PortRange(0, 0);

  private final Secret secret = Secret.random();
  private final RpcFactory network = new RpcFactory(secret);
  private final RouteTable routes =
      new RouteTable()
          .add(
              ECHO,
              word ->
                  word.text().isEmpty()
                      ? CompletableFuture.failedFuture(
                          new BadInputException("Say something, s'il vous plaît."))
                      : CompletableFuture.completedFuture(word));
  private ListeningPort listener;

  @BeforeEach
  void listen() throws IOException {
    listener = network.listen("test", "127.0.0.1", ANY, routes);
  }

  @AfterEach
  void close() {
    listener.close();
  }

  @Test
  void carriesAnswersAndRefusals() throws IOException {
    try (RpcClient caller = network.connect()) {
      assertThat(caller.call(listener.address(), ECHO, new Word("данные")))
          .isEqualTo(new Word("данные"));
      assertThatThrownBy(() -> caller.call(listener.address(), ECHO, new Word("")))
          .isInstanceOf(BadInputException.class)
          .hasMessage("Say something, s'il vous plaît.");
    }
  }

  @Test
  void refusesAnotherApplicationsSecret() {
    try (RpcClient stranger = new RpcFactory(Secret.random()).connect()) {
      assertThatThrownBy(() -> stranger.call(listener.address(), ECHO, new Word("x")))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("refused our secret");
    }
  }

  @Test
  void refusesMalformedMessagesAndCarriesOn() throws Exception {
    assertThat(post(HttpRequest.BodyPublishers.ofString("{\"text\":"))).isEqualTo(400);
    assertThat(post(HttpRequest.BodyPublishers.ofString("null"))).isEqualTo(400);
    assertThat(post(HttpRequest.BodyPublishers.ofString("{\"other\":" + "[".repeat(5000))))
        .isEqualTo(400);
    assertThat(post(HttpRequest.BodyPublishers.ofString("{\"text\":\"x\",\"addedLater\":1}")))
        .isEqualTo(200);
  }

  @Test
  void aRefusalThatComesBeforeTheBodySaysThatTheConnectionEnds() throws IOException {
    String authorised = "Authorization: " + secret.authorization();

    assertThat(replyToHead(ECHO.path(), "Accept: */*", 2)).contains(" 401 ", "Connection: close");
    assertThat(replyToHead("/v1/none", authorised, 2)).contains(" 404 ", "Connection: close");
    assertThat(replyToHead(ECHO.path(), authorised, Integer.MAX_VALUE))
        .contains(" 413 ", "Connection: close");
  }

  @Test
  void aMessagePastTheLimitIsNamedAsSuchByWhicheverSideSendsIt() throws IOException {
    Word vast = new Word("x".repeat(RpcClient.MAX_MESSAGE_BYTES));
    Route<Word, Word> grow = new Route<>("/v1/grow", Word.class, Word.class);
    routes.add(grow, word -> CompletableFuture.completedFuture(vast));

    try (RpcClient caller = network.connect()) {
      assertThatThrownBy(() -> caller.call(listener.address(), ECHO, vast))
          .isInstanceOf(JobFailedException.class)
          .hasMessageContainingAll("/v1/echo has 16,777,227 bytes", "past the limit of 16");
      assertThatThrownBy(() -> caller.call(listener.address(), grow, new Word("x")))
          .isInstanceOf(JobFailedException.class)
          .hasMessageContainingAll("/v1/grow has 16,777,227 bytes", "past the limit of 16");
    }
  }

  @Test
  void aListenerIsUnreachableOnlyIfNoConnectionCanBeMade() throws IOException {
    Route<Word, Word> die = new Route<>("/v1/die", Word.class, Word.class);
    routes.add(
        die,
        word -> {
          var unused = CompletableFuture.runAsync(listener::close);
          return new CompletableFuture<>();
        });

    try (RpcClient caller = network.connect()) {
      assertThatThrownBy(() -> caller.call(listener.address(), die, new Word("x")))
          .isNotInstanceOf(UnreachableException.class)
          .hasMessageContaining("broke off its answer");
    }
    listener.close();
    try (RpcClient caller = network.connect()) {
      assertThatThrownBy(() -> caller.call(listener.address(), ECHO, new Word("x")))
          .isInstanceOf(UnreachableException.class)
          .hasMessageContaining("Connection refused");
    }
  }

  @Test
  void namesAPortRangeThatIsTaken() {
    int taken = listener.address().getPort();

    assertThatThrownBy(
            () -> network.listen("test", "127.0.0.1", new PortRange(taken, taken), routes))
        .hasMessageContaining("at any port in " + taken + "-" + taken);
  }

  /** All that the port says to a POST whose body never comes. */
  private String replyToHead(String path, String header, int length) throws IOException {
    String head =
        String.join(
            "\r\n", "POST " + path + " HTTP/1.1", "Host: x", header, "Content-Length: " + length);
    try (Socket socket = new Socket(listener.address().getHost(), listener.address().getPort())) {
      socket.getOutputStream().write((head + "\r\n\r\n").getBytes(US_ASCII));
      return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
  }

  private int post(HttpRequest.BodyPublisher body) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(listener.address().resolve(ECHO.path()))
            .header("Authorization", secret.authorization())
            .POST(body)
            .build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  @Test
  void underTlsACallerTrustsItsOwnApplicationsCertificateAndNoOther() throws IOException {
    Route<String, String> echo = new Route<>("/echo", String.class, String.class);
    RpcFactory pinned = new RpcFactory(secret.with(TlsKey.generate()));
    RpcFactory impostor = new RpcFactory(secret.with(TlsKey.generate()));
    List<String> heard = new CopyOnWriteArrayList<>();
    RouteTable routes =
        new RouteTable()
            .add(
                echo,
                text -> {
                  heard.add(text);
                  return CompletableFuture.completedFuture(text);
                });

    try (ListeningPort own = pinned.listen("own", "127.0.0.1", new PortRange(0, 0), routes);
        ListeningPort other = impostor.listen("other", "127.0.0.1", new PortRange(0, 0), routes);
        RpcClient trusting = pinned.connect();
        RpcClient plain = network.connect()) {
      URI unencrypted = URI.create(own.address().toString().replace("https:", "http:"));

      assertThat(own.address()).hasScheme("https");
      assertThat(trusting.call(own.address(), echo, "mine")).isEqualTo("mine");
      assertThatThrownBy(() -> trusting.call(other.address(), echo, "leaked"))
          .isInstanceOf(IOException.class)
          .isNotInstanceOf(UnreachableException.class);
      assertThatThrownBy(() -> plain.call(unencrypted, echo, "plain"))
          .isInstanceOf(IOException.class);
      assertThat(heard).containsExactly("mine");
    }
  }
}
