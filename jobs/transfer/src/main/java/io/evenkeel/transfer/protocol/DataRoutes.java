package io.evenkeel.transfer.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.rpc.StreamRoute;
import io.evenkeel.transfer.source.Entry;
import java.net.URI;

/** The calls that carry files' bytes and listings. */
public final class DataRoutes {
  /** A request for the master to relay to one of its workers. */
  public record Relayed(
      @JsonProperty("workerId") String workerId, @JsonProperty("request") SendRequest request) {}

  /** A path or a pattern. */
  public record Listing(@JsonProperty("path") URI path) {}

  /** On a worker. */
  public static final StreamRoute<SendRequest> SEND =
      new StreamRoute<>("/v1/data/send", SendRequest.class);

  /** On the master, for a client that cannot reach the worker. */
  public static final StreamRoute<Relayed> RELAY =
      new StreamRoute<>("/v1/data/relay", Relayed.class);

  /** On the master. The answer is one {@link Entry} in JSON to a line. */
  public static final StreamRoute<Listing> LIST = new StreamRoute<>("/v1/data/list", Listing.class);

  private DataRoutes() {}
}
