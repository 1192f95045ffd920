package io.evenkeel.common.protocol;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Who a worker is.
 *
 * @param log the address of its container's log, if it has a container
 * @param data where it listens for transfers, if it is not in its client's JVM
 * @param downloads where it listens for stock HTTP clients, if it does
 */
public record WorkerIdentity(
    String id, String host, @Nullable String log, @Nullable URI data, @Nullable URI downloads) {
  public WorkerIdentity(String id, String host, @Nullable String log, @Nullable URI data) {
    this(id, host, log, data, null);
  }
}
