package io.evenkeel.common.rpc;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.WorkReference;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.protocol.WorkerReport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What workers call on the master. The master never connects to a worker. */
public final class WorkerRoutes {
  /** Asks for orders newer than a version. The response is held back until there are some. */
  public record Poll(
      @JsonProperty("workerId") String workerId, @JsonProperty("version") long version) {}

  /**
   * The newest orders, or null if none came in time. A released worker exits.
   *
   * @param tokensVersion changes whenever the staging directory has new delegation tokens
   */
  public record PollResponse(
      @JsonProperty("orders") @Nullable WorkerOrders orders,
      @JsonProperty("dismissed") boolean released,
      @JsonProperty("tokens") long tokensVersion) {}

  /** Asks for the work that one of the worker's orders names by reference. */
  public record Fetch(
      @JsonProperty("workerId") String workerId, @JsonProperty("work") WorkReference work) {}

  /** How long the master holds a poll open. */
  public static final Duration MAX_POLL = Duration.ofSeconds(5);

  public static final Route<WorkerReport, Route.Empty> REPORT =
      new Route<>("/v1/workers/report", WorkerReport.class, Route.Empty.class);
  public static final Route<Poll, PollResponse> ORDERS =
      new Route<>("/v1/workers/orders", Poll.class, PollResponse.class);

  /** The response is the work in JSON, or nothing if the worker's newest orders do not have it. */
  public static final StreamRoute<Fetch> WORK = new StreamRoute<>("/v1/workers/work", Fetch.class);

  private WorkerRoutes() {}
}
