package io.evenkeel.common.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * Everything that a worker should hold, in the order in which to start it. The worker drops
 * whatever is not listed: that is how results are acknowledged and attempts cancelled. Each message
 * stands alone, so a lost, repeated or overtaken one does no harm.
 *
 * @param version rises with each message, from one master to the next too
 */
public record Orders(
    @JsonProperty("version") long version, @JsonProperty("orders") List<Order> orders) {
  private static final int BITS_PER_MASTER = 40;

  public Orders {
    orders = List.copyOf(orders);
  }

  /** A version above all those of earlier masters. */
  public static long firstVersion(int masterAttempt) {
    return (long) masterAttempt << BITS_PER_MASTER;
  }

  public Orders withOrders(List<Order> others) {
    return new Orders(version, others);
  }
}
