package io.evenkeel.common.rpc;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.json.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.component.LifeCycle;

/** Makes calls to an application's listeners. Threads may share one. */
public final class RpcClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final HttpClient client;
  private final Secret secret;

  RpcClient(HttpClient client, Secret secret) {
    this.client = client;
    this.secret = secret;
  }

  /**
   * Calls a route once.
   *
   * @throws UnreachableException if no connection could be made
   * @throws IOException if no answer came, so that the call may or may not have taken effect
   * @throws BadInputException if the listener refused what the user asked for
   * @throws JobFailedException if a message is too large, or the listener could not understand or
   *     carry out the call
   */
  public <Q, A> A call(URI listener, Route<Q, A> route, Q question) throws IOException {
    AtomicBoolean connected = new AtomicBoolean();
    AtomicLong length = new AtomicLong();
    Request request =
        client
            .POST(listener.resolve(route.path()))
            .headers(headers -> headers.put(HttpHeader.AUTHORIZATION, secret.authorization()))
            .body(
                new BytesRequestContent(
                    "application/json", Messages.encode(route.path(), question)))
            .onRequestBegin(begun -> connected.set(true))
            .onResponseHeaders(
                head -> length.set(head.getHeaders().getLongField(HttpHeader.CONTENT_LENGTH)))
            .timeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    ContentResponse response;
    try {
      response = new CompletableResponseListener(request, Messages.MAX_BYTES).send().get();
    } catch (ExecutionException e) {
      if (length.get() > Messages.MAX_BYTES) {
        throw Messages.tooLarge(route.path(), length.get());
      }
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw connected.get()
          ? Messages.broken(listener, cause)
          : new UnreachableException(listener, cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while calling " + listener);
    }
    return switch (response.getStatus()) {
      case HttpStatus.OK_200 -> Json.read(response.getContent(), route.answer());
      case HttpStatus.UNPROCESSABLE_ENTITY_422 ->
          throw new BadInputException(response.getContentAsString());
      // Another application now has the port of one that is gone.
      case HttpStatus.UNAUTHORIZED_401 -> throw new IOException(listener + " refused our secret");
      default ->
          throw new JobFailedException(
              listener
                  + " answered "
                  + response.getStatus()
                  + ": "
                  + response.getContentAsString());
    };
  }

  @Override
  public void close() {
    LifeCycle.stop(client);
  }
}
