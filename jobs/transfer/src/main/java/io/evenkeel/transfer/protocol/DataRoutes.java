package io.evenkeel.transfer.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.rpc.StreamRoute;
import io.evenkeel.transfer.source.SourceEntry;
import java.net.URI;

/** The calls that carry files' bytes and listings. */
public final class DataRoutes {
  /** A request for the master to relay to one of its workers. */
  public record RelayRequest(
      @JsonProperty("workerId") String workerId, @JsonProperty("request") SendRequest request) {}

  /** A path or a pattern. */
  public record ListRequest(@JsonProperty("path") URI path) {}

  /** On a worker. */
  public static final StreamRoute<SendRequest> SEND =
      new StreamRoute<>("/v1/data/send", SendRequest.class);

  /** On the master, for a client that cannot reach the worker. */
  public static final StreamRoute<RelayRequest> RELAY =
      new StreamRoute<>("/v1/data/relay", RelayRequest.class);

  /** On the master. The answer is one {@link SourceEntry} in JSON to a line. */
  public static final StreamRoute<ListRequest> LIST =
      new StreamRoute<>("/v1/data/list", ListRequest.class);

  private DataRoutes() {}
}
