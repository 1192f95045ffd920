package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * All the leases that a client holds. It gives up any that is no longer listed.
 *
 * @param epoch changes when a new master has taken the job over. That master knows no parcel and
 *     ignores those of an exchange with another epoch, so the client feeds again what it lacks
 * @param open false once the job has ended or is ending, for whatever reason
 */
public record Leases(
    @JsonProperty("epoch") long epoch,
    @JsonProperty("leases") List<Lease> leases,
    @JsonProperty("open") boolean open) {
  public Leases {
    leases = List.copyOf(leases);
  }
}
