package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.KernelInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a worker holds. Its first report registers it, with a new master too.
 *
 * @param sequence rises with each report, so that an overtaken one can be ignored
 * @param kernel null until it has been loaded
 */
public record WorkerReport(
    @JsonProperty("worker") WorkerIdentity worker,
    @JsonProperty("sequence") long sequence,
    @JsonProperty("kernel") @Nullable KernelInfo kernel,
    @JsonProperty("load") NodeLoad load,
    @JsonProperty("attempts") List<AttemptReport> attempts) {
  public WorkerReport {

    attempts = List.copyOf(attempts);
  }
}
