package io.evenkeel.client.cli;

import io.evenkeel.common.BadInputException;
import java.util.List;
import org.apache.commons.cli.Option;

/**
 * What a command takes, and its help.
 *
 * @param arguments their names; one in brackets is optional, and one that ends in dots may repeat
 * @param examples whole command lines, without the program's name
 */
public record CommandSpec(
    String name,
    List<String> arguments,
    String summary,
    String details,
    List<String> examples,
    List<Option> options) {
  public CommandSpec {
    arguments = List.copyOf(arguments);
    examples = List.copyOf(examples);
    options = List.copyOf(options);
  }

  String usage() {
    return (name + " " + String.join(" ", arguments)).strip();
  }

  void checkArguments(List<String> given) {
    long required = arguments.stream().filter(argument -> !argument.startsWith("[")).count();
    if (given.size() < required
        || (given.size() > arguments.size()
            && arguments.stream().noneMatch(name -> name.endsWith("...")))) {
      String fault =
          given.size() < required
              ? "The argument " + arguments.get(given.size()) + " is missing"
              : "The argument '" + given.get(arguments.size()) + "' is one too many";
      throw new BadInputException(fault + ". Usage: evenkeel " + usage() + " [options]");
    }
  }
}
