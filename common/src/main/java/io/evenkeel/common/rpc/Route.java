package io.evenkeel.common.rpc;

/** One call: a path that takes a JSON message by POST and answers with another. */
public record Route<Q, A>(String path, Class<Q> requestType, Class<A> responseType) {
  /** The message of a call that has nothing to say. */
  public record Empty() {}
}
