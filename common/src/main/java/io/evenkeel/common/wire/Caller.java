package io.evenkeel.common.wire;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.component.LifeCycle;

/** Makes calls to an application's listeners. Threads may share one. */
public final class Caller implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private final HttpClient client;
  private final Secret secret;

  Caller(HttpClient client, Secret secret) {
    this.client = client;
    this.secret = secret;
  }

  /**
   * Calls a route once.
   *
   * @throws IOException if no answer came, so that the call may or may not have taken effect
   * @throws BadInputException if the listener refused what the user asked for
   * @throws JobFailedException if it could not understand or carry out the call
   */
  public <Q, A> A call(URI listener, Route<Q, A> route, Q question) throws IOException {
    Request request =
        client
            .POST(listener.resolve(route.path()))
            .headers(headers -> headers.put(HttpHeader.AUTHORIZATION, secret.authorization()))
            .body(new BytesRequestContent("application/json", Json.write(question)))
            .timeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    ContentResponse response;
    try {
      response =
          new CompletableResponseListener(request, Network.LARGEST_MESSAGE_BYTES).send().get();
    } catch (ExecutionException e) {
      throw new IOException("No answer from " + listener + ": " + Failure.of(e).message(), e);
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
