package io.evenkeel.common.chronicle;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.control.ClientRoutes;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.wire.Route;

/** A job and its history, at one moment. */
public record JobRecord(
    @JsonProperty("status") JobStatus status, @JsonProperty("chronicle") Chronicle chronicle) {
  /** What a client calls on the master for one. */
  public static final Route<ClientRoutes.JobId, JobRecord> ROUTE =
      new Route<>("/v1/jobs/record", ClientRoutes.JobId.class, JobRecord.class);
}
