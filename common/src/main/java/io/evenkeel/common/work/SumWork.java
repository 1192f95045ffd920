package io.evenkeel.common.work;

import java.util.List;

/**
 * Adds up partial products. A unit is an entry of the result.
 *
 * @param partials the attempts that wrote them, in the order of the sum
 */
public record SumWork(List<String> partials, DenseResult result) implements Work {
  public SumWork {
    partials = List.copyOf(partials);
  }
}
