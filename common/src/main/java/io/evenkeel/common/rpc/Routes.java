package io.evenkeel.common.rpc;

import io.evenkeel.common.json.Json;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The calls that one listener answers. */
public final class Routes {
  private final Map<String, Answerer> byPath = new LinkedHashMap<>();

  private final Map<String, StreamAnswerer> streamsByPath = new LinkedHashMap<>();

  interface StreamAnswerer {
    Answer read(byte[] question) throws IOException;

    interface Answer {
      void writeTo(ByteSink sink) throws IOException;
    }
  }

  interface Answerer {
    CompletableFuture<?> answer(byte[] question) throws IOException;
  }

  /** An answer that fails with {@link BadInputException} reaches the caller as one. */
  public <Q, A> Routes add(Route<Q, A> route, Function<Q, CompletableFuture<A>> answerer) {
    byPath.put(route.path(), question -> answerer.apply(Json.read(question, route.requestType())));
    return this;
  }

  public <Q> Routes add(StreamRoute<Q> route, StreamRoute.Streamer<Q> streamer) {
    streamsByPath.put(
        route.path(),
        json -> {
          Q question = Json.read(json, route.requestType());
          return sink -> streamer.stream(question, sink);
        });
    return this;
  }

  Optional<StreamAnswerer> findStream(String path) {
    return Optional.ofNullable(streamsByPath.get(path));
  }

  Optional<Answerer> find(String path) {
    return Optional.ofNullable(byPath.get(path));
  }
}
