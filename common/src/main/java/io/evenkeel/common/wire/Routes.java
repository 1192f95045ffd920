package io.evenkeel.common.wire;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The calls that one listener answers. */
public final class Routes {
  private final Map<String, Answerer> byPath = new LinkedHashMap<>();

  interface Answerer {
    CompletableFuture<?> answer(byte[] question) throws IOException;
  }

  /** An answer that fails with {@link BadInputException} reaches the caller as one. */
  public <Q, A> Routes add(Route<Q, A> route, Function<Q, CompletableFuture<A>> answerer) {
    byPath.put(route.path(), question -> answerer.apply(Json.read(question, route.question())));
    return this;
  }

  Optional<Answerer> find(String path) {
    return Optional.ofNullable(byPath.get(path));
  }
}
