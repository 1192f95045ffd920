package io.evenkeel.common.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Who a worker is.
 *
 * @param log the address of its container's log, if it has a container
 */
public record WorkerIdentity(String id, String host, @Nullable String log) {}
