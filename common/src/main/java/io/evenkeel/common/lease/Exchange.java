package io.evenkeel.common.lease;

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
    String jobId,
    long epoch,
    List<Parcel> parcels,
    List<Receipt> receipts,
    long totalBytes,
    Map<String, Long> figures,
    boolean finished,
    @Nullable Failure failure) {
  public Exchange {
    parcels = List.copyOf(parcels);
    receipts = List.copyOf(receipts);
    figures = Map.copyOf(figures);
  }
}
