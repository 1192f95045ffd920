package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A worker's id, host and addresses.
 *
 * @param log the address of its container's log, if it has a container
 * @param data where it listens for transfers, if it is not in its client's JVM
 * @param publicAddress where it listens for clients that lack the secret, if it does
 */
public record WorkerIdentity(
    @JsonProperty("id") String id,
    @JsonProperty("host") String host,
    @JsonProperty("log") @Nullable String log,
    @JsonProperty("data") @Nullable URI data,
    @JsonProperty("downloads") @Nullable URI publicAddress) {
  public WorkerIdentity(String id, String host, @Nullable String log, @Nullable URI data) {
    this(id, host, log, data, null);
  }

  public WorkerIdentity withAddresses(URI dataAddress, @Nullable URI openAddress) {
    return new WorkerIdentity(id, host, log, dataAddress, openAddress);
  }
}
