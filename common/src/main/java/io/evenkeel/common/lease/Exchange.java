package io.evenkeel.common.lease;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.protocol.Failure;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a client has to tell its job. It calls whenever it has news and at least every second, one
 * call at a time. Repeating a call does no harm.
 *
 * @param epoch that of the last {@link Leases}, or 0 before the first
 * @param totalBytes all that the client knows of to send in this run, whether fed yet or not
 * @param figures for the job's summary, by JSON name
 * @param finished ends the job, whatever is still queued: as succeeded, or else with the failure
 */
public record Exchange(
    @JsonProperty("jobId") String jobId,
    @JsonProperty("epoch") long epoch,
    @JsonProperty("parcels") List<Parcel> parcels,
    @JsonProperty("receipts") List<Receipt> receipts,
    @JsonProperty("totalBytes") long totalBytes,
    @JsonProperty("figures") Map<String, Long> figures,
    @JsonProperty("finished") boolean finished,
    @JsonProperty("failure") @Nullable Failure failure) {
  public Exchange {
    parcels = List.copyOf(parcels);
    receipts = List.copyOf(receipts);
    figures = Map.copyOf(figures);
  }
}
