package io.evenkeel.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.time.Deadline;
import io.evenkeel.common.time.LiveClock;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.component.LifeCycle;

/** Makes calls whose answers are streams. Threads may share one. */
public final class StreamClient implements AutoCloseable {
  private static final int MAX_REFUSAL_BYTES = 32 << 10;
  private static final long POLL_MILLIS = 250;

  private final HttpClient client;
  private final Secret secret;
  private final Duration maxSilence;

  private record Answer(int status, Content.Source body) {}

  StreamClient(HttpClient client, Secret secret, Duration maxSilence) {
    this.maxSilence = maxSilence;
    this.client = client;
    this.secret = secret;
  }

  /**
   * Passes the answer to the sink on this thread, without copying it. An interrupt, or an exception
   * from the sink, abandons the call.
   *
   * @throws BadInputException if the listener refused what the user asked for
   */
  public <Q> void call(URI listener, StreamRoute<Q> route, Q question, ByteSink sink)
      throws IOException {
    CompletableFuture<Answer> head = new CompletableFuture<>();
    Semaphore readable = new Semaphore(0);
    CompletableFuture<Request> connected = new CompletableFuture<>();
    Request request =
        client
            .POST(listener.resolve(route.path()))
            .headers(headers -> headers.put(HttpHeader.AUTHORIZATION, secret.authorization()))
            .body(
                new BytesRequestContent(
                    "application/json", Messages.encode(route.path(), question)))
            // Jetty would count this process's own pause as the listener's silence.
            .idleTimeout(0, TimeUnit.MILLISECONDS)
            .onRequestBegin(connected::complete)
            .onResponseContentSource(
                (response, body) -> head.complete(new Answer(response.getStatus(), body)));
    request.send(
        result -> {
          if (result.isFailed()) {
            head.completeExceptionally(result.getFailure());
            // Jetty does not answer a demand for content with the failure that has ended it.
            readable.release();
          }
        });
    boolean whole = false;
    try {
      // Jetty bounds the wait for a connection.
      CompletableFuture.anyOf(connected, head).get();
      Semaphore answered = new Semaphore(0);
      var unused = head.whenComplete((answer, failure) -> answered.release());
      await(listener, answered);
      Answer answer = head.get();
      if (answer.status() != HttpStatus.OK_200) {
        refuse(listener, answer, readable);
      }
      drain(listener, answer.body(), readable, sink);
      whole = true;
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw connected.isDone()
          ? Messages.broken(listener, cause)
          : new UnreachableException(listener, cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while calling " + listener);
    } finally {
      if (!whole) {
        var unused = request.abort(new CancellationException("Abandoned"));
      }
    }
  }

  @Override
  public void close() {
    LifeCycle.stop(client);
  }

  private void drain(URI listener, Content.Source body, Semaphore readable, ByteSink sink)
      throws IOException, InterruptedException {
    for (boolean last = false; !last; ) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Content.Chunk chunk = body.read();
      if (chunk == null) {
        body.demand(readable::release);
        await(listener, readable);
      } else if (Content.Chunk.isFailure(chunk)) {
        throw Messages.broken(listener, chunk.getFailure());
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

  private void await(URI listener, Semaphore signal) throws IOException, InterruptedException {
    Deadline deadline = Deadline.after(maxSilence, LiveClock.pauseAware());
    while (!signal.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      if (deadline.hasPassed()) {
        throw Messages.broken(listener, new TimeoutException());
      }
    }
  }

  private void refuse(URI listener, Answer answer, Semaphore readable)
      throws IOException, InterruptedException {
    ByteBuffer text = ByteBuffer.allocate(MAX_REFUSAL_BYTES);
    drain(
        listener,
        answer.body(),
        readable,
        bytes -> text.put(bytes.slice().limit(Math.min(bytes.remaining(), text.remaining()))));
    String reason = UTF_8.decode(text.flip()).toString();
    if (answer.status() == HttpStatus.UNPROCESSABLE_ENTITY_422) {
      throw new BadInputException(reason);
    }
    throw new IOException(listener + " answered " + answer.status() + ": " + reason);
  }
}
