package io.evenkeel.client.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

/** The Bash completion script, whose words come from the commands' own declarations. */
final class Completion {
  static final String COMMAND = "completion";

  private Completion() {}

  static String script(List<Command> commands) throws IOException {
    List<CommandSpec> specs = commands.stream().map(Command::spec).toList();
    List<String> names = specs.stream().map(CommandSpec::name).toList();
    List<Option> all = specs.stream().flatMap(Completion::options).toList();
    StringBuilder cases =
        new StringBuilder()
            .append(words("valued", all.stream().filter(Option::hasArg).map(Help::name)))
            .append(
                words(
                    "operands:",
                    Stream.concat(names.stream(), Stream.of(COMMAND, "help", "sandbox"))))
            .append(words("operands:help", names.stream()))
            .append(words("operands:sandbox", Help.SANDBOX_VERBS.stream()))
            .append(
                words(
                    "options:",
                    Stream.concat(all.stream(), Stream.of(SharedOptions.VERSION)).map(Help::name)));
    specs.forEach(
        spec -> cases.append(words("options:" + spec.name(), options(spec).map(Help::name))));
    try (InputStream logic =
        requireNonNull(Completion.class.getResourceAsStream("completion.sh"))) {
      return new String(logic.readAllBytes(), UTF_8)
          + "_evenkeel_words() {\n  case $1 in\n"
          + cases
          + "  esac\n}\n";
    }
  }

  private static Stream<Option> options(CommandSpec spec) {
    return Stream.concat(spec.options().stream(), SharedOptions.forEveryCommand().stream());
  }

  private static String words(String label, Stream<String> words) {
    return "    " + label + ") echo '" + words.distinct().collect(joining(" ")) + "' ;;\n";
  }
}
