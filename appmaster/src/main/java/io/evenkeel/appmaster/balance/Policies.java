package io.evenkeel.appmaster.balance;

import io.evenkeel.common.BadInputException;
import java.util.random.RandomGenerator;

/** The policies by the names that users give. */
public final class Policies {
  private Policies() {}

  /**
   * Makes a policy for one job.
   *
   * @param moveSeconds the time that it takes to get a task back from a worker
   */
  public static Policy named(
      String name, double threshold, double moveSeconds, RandomGenerator random) {
    return switch (name) {
      case "entropy" -> new EntropyPolicy(threshold, moveSeconds);
      case "paper" -> new PaperPolicy(threshold, moveSeconds);
      case "count" -> new PrePartitioner(new CountPolicy());
      case "round-robin" -> new PrePartitioner(new RoundRobinPolicy());
      case "pull" -> new PrePartitioner(new PullPolicy());
      case "block" -> new BlockPolicy(random);
      default -> throw new BadInputException("This application has no policy named " + name + ".");
    };
  }
}
