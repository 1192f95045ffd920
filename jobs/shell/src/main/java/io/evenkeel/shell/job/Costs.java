package io.evenkeel.shell.job;

import static java.util.Objects.requireNonNull;

import io.evenkeel.shell.command.ShellCommand;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Gives every command a cost, in whatever unit the task file uses. */
final class Costs {
  /** The scheduler needs every task to cost something. */
  private static final double MIN_SHARE_OF_MEAN = 1e-6;

  private final double mean;
  private final Map<String, Double> meanOfType;

  Costs(List<ShellCommand> commands) {
    List<ShellCommand> costed =
        commands.stream().filter(command -> command.cost() != null).toList();
    double given = costed.stream().collect(Collectors.averagingDouble(Costs::given));
    mean = given >= Double.MIN_NORMAL ? given : 1;
    meanOfType =
        costed.stream()
            .collect(
                Collectors.groupingBy(
                    ShellCommand::type, Collectors.averagingDouble(Costs::given)));
  }

  /** Its own, or else the mean of its type, or else the mean of the file. */
  double of(ShellCommand command) {
    double cost =
        command.cost() != null ? command.cost() : meanOfType.getOrDefault(command.type(), mean);
    return Math.max(cost, mean * MIN_SHARE_OF_MEAN);
  }

  private static double given(ShellCommand command) {
    return requireNonNull(command.cost());
  }
}
