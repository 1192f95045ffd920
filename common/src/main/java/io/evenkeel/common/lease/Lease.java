package io.evenkeel.common.lease;

import io.evenkeel.common.work.Range;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Leave to fetch a range of a parcel from one worker, now.
 *
 * @param address the worker's data listener, or null for a worker in the client's own JVM
 */
public record Lease(String id, long parcel, Range range, String workerId, @Nullable URI address) {}
