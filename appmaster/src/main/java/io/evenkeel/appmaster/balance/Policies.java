package io.evenkeel.appmaster.balance;

import io.evenkeel.common.BadInputException;

/** The policies by the names that users give. */
public final class Policies {
  private Policies() {}

  /**
   * Makes a policy for one job.
   *
   * @param moveSeconds the time that it takes to get a task back from a worker
   */
  public static Policy named(String name, double threshold, double moveSeconds) {
    return switch (name) {
      case "entropy" -> new EntropyPolicy(threshold, moveSeconds);
      case "paper" -> new PaperPolicy(threshold, moveSeconds);
      default -> throw new BadInputException("This application has no policy named " + name + ".");
    };
  }
}
