package io.evenkeel.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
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
  private static final Duration STALLED_CALLER = Duration.ofMinutes(2);

  private final Secret secret;
  private final Routes routes;
  private final Executor streams;

  RouteHandler(Secret secret, Routes routes, Executor streams) {
    this.streams = streams;
    this.secret = secret;
    this.routes = routes;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    Reply reply = new Reply(response, callback);
    if (!secret.authorises(request.getHeaders().get(HttpHeader.AUTHORIZATION))) {
      response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
      reply.refuseUnread(HttpStatus.UNAUTHORIZED_401, "This port wants the application's secret.");
      return true;
    }
    Optional<Routes.Answerer> answerer = routes.find(Request.getPathInContext(request));
    Optional<Routes.StreamAnswerer> streamer = routes.findStream(Request.getPathInContext(request));
    if ((answerer.isEmpty() && streamer.isEmpty()) || !HttpMethod.POST.is(request.getMethod())) {
      reply.refuseUnread(HttpStatus.NOT_FOUND_404, "There is no such call.");
    } else if (request.getLength() < 0 || request.getLength() > RpcClient.MAX_MESSAGE_BYTES) {
      reply.refuseUnread(
          HttpStatus.PAYLOAD_TOO_LARGE_413,
          "A message must state its length, of " + RpcClient.MAX_MESSAGE_BYTES + " bytes at most.");
    } else if (streamer.isPresent()) {
      stream(streamer.get(), request, reply);
    } else {
      answer(answerer.get(), Request.asInputStream(request).readAllBytes(), reply);
    }
    return true;
  }

  /** Streams have threads of their own, so that slow ones never hold up other calls. */
  private void stream(Routes.StreamAnswerer streamer, Request request, Reply reply) {
    try {
      Routes.StreamAnswerer.Answer answer =
          streamer.read(Request.asInputStream(request).readAllBytes());
      // Only a write that the caller does not take may time out, and not the wait for a source.
      request.addIdleTimeoutListener(timeout -> false);
      request
          .getConnectionMetaData()
          .getConnection()
          .getEndPoint()
          .setIdleTimeout(STALLED_CALLER.toMillis());
      streams.execute(() -> reply.stream(answer));
    } catch (IOException e) {
      reply.refuse(HttpStatus.BAD_REQUEST_400, "Malformed message: " + e.getMessage());
    } catch (RejectedExecutionException e) {
      reply.refuse(HttpStatus.SERVICE_UNAVAILABLE_503, "Too many transfers are waiting.");
    }
  }

  private static void answer(Routes.Answerer answerer, byte[] question, Reply reply) {
    CompletableFuture<?> answer;
    try {
      answer = answerer.answer(question);
    } catch (IOException e) {
      reply.refuse(HttpStatus.BAD_REQUEST_400, "Malformed message: " + e.getMessage());
      return;
    } catch (RuntimeException e) {
      answer = CompletableFuture.failedFuture(e);
    }
    var unused = answer.thenAccept(reply::send).exceptionally(reply::fail);
  }

  private record Reply(Response response, Callback callback) {
    void send(Object answer) {
      write(
          HttpStatus.OK_200,
          "application/json",
          RpcClient.encode(Request.getPathInContext(response.getRequest()), answer));
    }

    void stream(Routes.StreamAnswerer.Answer answer) {
      try {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/octet-stream");
        answer.writeTo(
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
