package io.evenkeel.common.rpc;

import static io.evenkeel.common.rpc.RpcClient.MAX_MESSAGE_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the secret before anything else, then hands a bounded message to its route. */
final class RouteHandler extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(RouteHandler.class);
  private static final Duration WRITE_TIMEOUT = Duration.ofMinutes(2);

  private final Secret secret;
  private final RouteTable routes;
  private final Executor streams;

  RouteHandler(Secret secret, RouteTable routes, Executor streams) {
    this.streams = streams;
    this.secret = secret;
    this.routes = routes;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    Reply reply = new Reply(request, response, callback, streams);
    RouteTable.Endpoint endpoint = routes.find(Request.getPathInContext(request));
    if (!secret.authorises(request.getHeaders().get(HttpHeader.AUTHORIZATION))) {
      response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
      reply.refuseUnread(HttpStatus.UNAUTHORIZED_401, "This port wants the application's secret.");
    } else if (endpoint == null || !HttpMethod.POST.is(request.getMethod())) {
      reply.refuseUnread(HttpStatus.NOT_FOUND_404, "There is no such call.");
    } else if (request.getLength() < 0 || request.getLength() > MAX_MESSAGE_BYTES) {
      reply.refuseUnread(
          HttpStatus.PAYLOAD_TOO_LARGE_413,
          "A message must state its length, of " + MAX_MESSAGE_BYTES + " bytes at most.");
    } else {
      byte[] json = Request.asInputStream(request).readAllBytes();
      try {
        endpoint.serve(json, reply);
      } catch (IOException e) {
        reply.refuse(HttpStatus.BAD_REQUEST_400, "Malformed message: " + e.getMessage());
      } catch (RuntimeException e) {
        reply.fail(e);
      }
    }
    return true;
  }

  record Reply(Request request, Response response, Callback callback, Executor streams) {
    /** The server's threads encode and write it, since the scheduler's often completes it. */
    void send(CompletableFuture<?> message) {
      String path = Request.getPathInContext(request);
      var unused =
          message
              .thenApplyAsync(value -> RpcClient.encode(path, value), request.getContext())
              .thenAccept(json -> write(HttpStatus.OK_200, "application/json", json))
              .exceptionallyAsync(this::fail, request.getContext());
    }

    /** Streams have threads of their own, so that slow ones never hold up other calls. */
    <Q> void stream(StreamRoute.Streamer<Q> streamer, Q message) {
      // Only a write that the caller does not take may time out, and not the wait for a source.
      request.addIdleTimeoutListener(timeout -> false);
      Connection connection = request.getConnectionMetaData().getConnection();
      connection.getEndPoint().setIdleTimeout(WRITE_TIMEOUT.toMillis());
      try {
        streams.execute(() -> runStream(streamer, message));
      } catch (RejectedExecutionException e) {
        refuse(HttpStatus.SERVICE_UNAVAILABLE_503, "Too many transfers are waiting.");
      }
    }

    private <Q> void runStream(StreamRoute.Streamer<Q> streamer, Q message) {
      try {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/octet-stream");
        streamer.stream(
            message,
            bytes -> {
              if (bytes.hasRemaining()) {
                Content.Sink.write(response, false, bytes);
              }
            });
        callback.succeeded();
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        if (response.isCommitted()) {
          // This breaks the connection, so that the caller cannot take a part for the whole.
          callback.failed(new EofException(e));
        } else {
          fail(e);
        }
      }
    }

    @Nullable Void fail(Throwable thrown) {
      Failure failure = Failure.of(thrown);
      if (failure.kind() == Failure.Kind.BAD_INPUT) {
        refuse(HttpStatus.UNPROCESSABLE_ENTITY_422, failure.message());
      } else {
        LOG.warn("A call failed", thrown);
        refuse(HttpStatus.INTERNAL_SERVER_ERROR_500, failure.message());
      }
      return null;
    }

    /** Jetty may drop a connection that has an unread body, so the caller must not reuse it. */
    void refuseUnread(int status, String reason) {
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
      refuse(status, reason);
    }

    void refuse(int status, String reason) {
      write(status, "text/plain; charset=utf-8", reason.getBytes(UTF_8));
    }

    private void write(int status, String type, byte[] body) {
      response.setStatus(status);
      response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
      response.write(true, ByteBuffer.wrap(body), callback);
    }
  }
}
