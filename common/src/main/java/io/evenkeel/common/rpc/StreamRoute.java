package io.evenkeel.common.rpc;

import java.io.IOException;

/** A call that takes a JSON message by POST and answers with any number of bytes. */
public record StreamRoute<Q>(String path, Class<Q> requestType) {
  /** Answers such a call. It may block, because it has a thread to itself. */
  public interface Streamer<Q> {
    void stream(Q request, ByteSink response) throws IOException;
  }
}
