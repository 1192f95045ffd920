package io.evenkeel.common.rpc;

import io.evenkeel.common.json.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The calls that one server answers. */
public final class RouteTable {
  /** Parses a request, which alone may throw, and sees to its reply. */
  interface Endpoint {
    void serve(byte[] json, RouteHandler.Reply reply) throws IOException;
  }

  private final Map<String, Endpoint> byPath = new HashMap<>();

  /** A response that fails with {@link BadInputException} reaches the caller as one. */
  public <Q, A> RouteTable add(Route<Q, A> route, Function<Q, CompletableFuture<A>> handler) {
    byPath.put(
        route.path(),
        (json, reply) -> reply.send(handler.apply(Json.read(json, route.requestType()))));
    return this;
  }

  public <Q> RouteTable add(StreamRoute<Q> route, StreamRoute.Streamer<Q> streamer) {
    byPath.put(
        route.path(),
        (json, reply) -> reply.stream(streamer, Json.read(json, route.requestType())));
    return this;
  }

  @Nullable Endpoint find(String path) {
    return byPath.get(path);
  }
}
