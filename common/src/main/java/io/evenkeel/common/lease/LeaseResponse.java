package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * All the leases that a client holds. It cancels any that is missing from the list.
 *
 * @param epoch changes when a new master takes over. That master knows no batches and ignores those
 *     sent with another epoch, so the client submits its missing ranges again
 * @param open false once the job has ended or is ending, for whatever reason
 */
public record LeaseResponse(
    @JsonProperty("epoch") long epoch,
    @JsonProperty("leases") List<Lease> leases,
    @JsonProperty("open") boolean open) {
  public LeaseResponse {
    leases = List.copyOf(leases);
  }
}
