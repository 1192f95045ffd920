package io.evenkeel.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.Failure;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.component.LifeCycle;

/** Makes calls to an application's servers. Threads may share one. */
public final class RpcClient implements AutoCloseable {
  static final int MAX_MESSAGE_BYTES = 16 << 20;

  private static final int MAX_ERROR_BYTES = 64 << 10;
  private static final long POLL_MILLIS = 250;

  private record Head(int status, long length, Content.Source body) {}

  /** The server answered with an error status. */
  private static final class StatusException extends IOException {
    final int status;

    StatusException(URI server, int status, String reason) {
      super(server + " answered " + status + ": " + reason);
      this.status = status;
    }
  }

  private final HttpClient client;
  private final Secret secret;
  private final Duration maxSilence;

  RpcClient(HttpClient client, Secret secret, Duration maxSilence) {
    this.client = client;
    this.secret = secret;
    this.maxSilence = maxSilence;
  }

  /**
   * Calls a route once.
   *
   * @throws UnreachableException if no connection could be made
   * @throws IOException if no response came, so that the call may or may not have taken effect
   * @throws BadInputException if the server refused what the user asked for
   * @throws JobFailedException if a message is too large, or the server could not understand or
   *     carry out the call
   */
  public <Q, A> A call(URI server, Route<Q, A> route, Q request) throws IOException {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    try {
      post(server, route.path(), request, MAX_MESSAGE_BYTES, Channels.newChannel(json)::write);
    } catch (StatusException e) {
      if (e.status == HttpStatus.UNAUTHORIZED_401) {
        // Another application now has the port of one that is gone.
        throw new IOException(server + " refused our secret", e);
      }
      throw new JobFailedException(Failure.causeOf(e), e);
    }
    return Json.read(json.toByteArray(), route.responseType());
  }

  /**
   * Passes the response to the sink on this thread, without copying it. An interrupt, or an
   * exception from the sink, abandons the call.
   *
   * @throws BadInputException if the server refused what the user asked for
   */
  public <Q> void call(URI server, StreamRoute<Q> route, Q request, ByteSink sink)
      throws IOException {
    post(server, route.path(), request, Long.MAX_VALUE, sink);
  }

  @Override
  public void close() {
    LifeCycle.stop(client);
  }

  /**
   * The JSON of a request or a response.
   *
   * @throws JobFailedException if the other side would refuse it, so that nobody tries again
   */
  static byte[] encode(String path, Object message) {
    byte[] json = Json.write(message);
    checkLength(path, json.length, MAX_MESSAGE_BYTES);
    return json;
  }

  private void post(URI server, String path, Object message, long maxBytes, ByteSink sink)
      throws IOException {
    CompletableFuture<Head> responded = new CompletableFuture<>();
    Semaphore readable = new Semaphore(0);
    CompletableFuture<Request> connected = new CompletableFuture<>();
    Request request =
        client
            .POST(server.resolve(path))
            .headers(headers -> headers.put(HttpHeader.AUTHORIZATION, secret.authorization()))
            .body(new BytesRequestContent("application/json", encode(path, message)))
            // Jetty would count this process's own pause as the server's silence.
            .idleTimeout(0, TimeUnit.MILLISECONDS)
            .onRequestBegin(connected::complete)
            .onResponseContentSource(
                (response, body) -> {
                  long length = response.getHeaders().getLongField(HttpHeader.CONTENT_LENGTH);
                  responded.complete(new Head(response.getStatus(), length, body));
                });
    request.send(
        result -> {
          if (result.isFailed()) {
            responded.completeExceptionally(result.getFailure());
            // Jetty does not answer a demand for content with the failure that has ended it.
            readable.release();
          }
        });
    boolean complete = false;
    try {
      // Jetty bounds the wait for a connection.
      CompletableFuture.anyOf(connected, responded).get();
      Semaphore arrived = new Semaphore(0);
      var unused = responded.whenComplete((head, failure) -> arrived.release());
      await(server, arrived);
      Head head = responded.get();
      if (head.status() != HttpStatus.OK_200) {
        throwError(server, head, readable);
      }
      checkLength(path, head.length(), maxBytes);
      AtomicLong received = new AtomicLong();
      drain(
          server,
          head.body(),
          readable,
          bytes -> {
            checkLength(path, received.addAndGet(bytes.remaining()), maxBytes);
            sink.write(bytes);
          });
      complete = true;
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw connected.isDone()
          ? connectionLost(server, cause)
          : new UnreachableException(server, cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while calling " + server);
    } finally {
      if (!complete) {
        var unused = request.abort(new CancellationException("Abandoned"));
      }
    }
  }

  private void drain(URI server, Content.Source body, Semaphore readable, ByteSink sink)
      throws IOException, InterruptedException {
    for (boolean last = false; !last; ) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Content.Chunk chunk = body.read();
      if (chunk == null) {
        body.demand(readable::release);
        await(server, readable);
      } else if (Content.Chunk.isFailure(chunk)) {
        throw connectionLost(server, chunk.getFailure());
      } else {
        try {
          last = chunk.isLast();
          sink.write(chunk.getByteBuffer());
        } finally {
          chunk.release();
        }
      }
    }
  }

  private void await(URI server, Semaphore signal) throws IOException, InterruptedException {
    BooleanSupplier expired = MonotonicClock.pauseAware().deadlineAfter(maxSilence);
    while (!signal.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      if (expired.getAsBoolean()) {
        throw connectionLost(server, new TimeoutException());
      }
    }
  }

  private void throwError(URI server, Head head, Semaphore readable)
      throws IOException, InterruptedException {
    ByteBuffer text = ByteBuffer.allocate(MAX_ERROR_BYTES);
    drain(
        server,
        head.body(),
        readable,
        bytes -> text.put(bytes.slice().limit(Math.min(bytes.remaining(), text.remaining()))));
    String reason = UTF_8.decode(text.flip()).toString();
    if (head.status() == HttpStatus.UNPROCESSABLE_ENTITY_422) {
      throw new BadInputException(reason);
    }
    throw new StatusException(server, head.status(), reason);
  }

  private static void checkLength(String path, long bytes, long maxBytes) {
    if (bytes > maxBytes) {
      throw new JobFailedException(
          "A message of %s has %s bytes, past the limit of %s for one message."
              .formatted(path, Quantities.number(bytes), Quantities.bytes(maxBytes)));
    }
  }

  /** For a call that failed after its connection had been made. */
  private static IOException connectionLost(URI server, Throwable cause) {
    String reason;
    if (cause instanceof TimeoutException) {
      reason = " fell silent";
    } else if (cause instanceof EOFException || cause instanceof ClosedChannelException) {
      // Jetty's message for a closed connection is a dump of its state.
      reason = " broke off its answer";
    } else {
      reason = " broke off its answer: " + Failure.causeOf(cause);
    }
    return new IOException(server + reason, cause);
  }
}
