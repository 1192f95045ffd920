package io.evenkeel.appmaster.balance;

import java.util.List;
import java.util.OptionalDouble;

/** Decides where one job's tasks go. It changes nothing itself. */
public interface Policy {
  /**
   * The next changes to make, in order. The scheduler makes them and asks again until there are
   * none, so a policy need not do everything at once, but it must converge.
   */
  List<Decision> plan(LoadView loads);

  /**
   * Whether the most expensive task goes first. Otherwise tasks go in order of stage name and
   * range.
   */
  default boolean startsMostExpensiveFirst() {
    return false;
  }

  /** The evenness below which it acts, if it uses one. */
  default OptionalDouble threshold() {
    return OptionalDouble.empty();
  }
}
