package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * Everything that a worker should hold, in the order in which to start it. The worker drops
 * whatever is not listed: that is how results are acknowledged and attempts cancelled. Each message
 * stands alone, so a lost, repeated or overtaken one does no harm.
 *
 * @param version rises with each message, from one master to the next too
 * @param retained attempts that the master is done with, but whose ending its journal does not hold
 *     yet. The worker keeps reporting those that have ended, for the next master, and drops the
 *     rest
 */
public record WorkerOrders(
    @JsonProperty("version") long version,
    @JsonProperty("orders") List<AttemptOrder> orders,
    @JsonProperty("retained") List<String> retained) {
  private static final int BITS_PER_MASTER = 40;

  public WorkerOrders {
    orders = List.copyOf(orders);
    retained = List.copyOf(retained);
  }

  /** The last orders that a worker gets, which cancel everything. */
  public static WorkerOrders last() {
    return new WorkerOrders(Long.MAX_VALUE, List.of(), List.of());
  }

  /** A version above all those of earlier masters. */
  public static long firstVersion(int masterAttempt) {
    return (long) masterAttempt << BITS_PER_MASTER;
  }

  public WorkerOrders withOrders(List<AttemptOrder> others) {
    return new WorkerOrders(version, others, retained);
  }
}
