package io.evenkeel.client.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever scripts could use in release 0.1.0 is still there. Additions pass. */
class SurfaceTest {
  @TempDir Path root;
  private Fixtures fixtures;

  @BeforeEach
  void copyInputs() throws IOException {
    fixtures = new Fixtures(root);
    fixtures.copy("inputs", root.resolve("inputs"));
  }

  @Test
  void commandsAndOptions() throws IOException {
    for (Fixtures.Section command : fixtures.sections("surface/options.txt")) {
      String name = command.heading().replaceFirst(" .*", "");
      List<String> options =
          Pattern.compile("(?m)^  (--?[\\w-]+)( [A-Z][A-Z=,.]*(html)?(?= ))?")
              .matcher(Evenkeel.run(name, "--help").exits(0).stdout())
              .results()
              .map(option -> option.group(1) + (option.group(2) == null ? "" : " VALUE"))
              .toList();
      assertThat(options).as(name).containsAll(command.lines());
    }
    assertThat(Evenkeel.run("--version").exits(0).stdout())
        .matches("Evenkeel \\d+\\.\\d+\\.\\d+ on Hadoop .*\\s");
    assertThat(Evenkeel.run("completion").exits(0).stdout()).contains("complete ");
  }

  @Test
  void settings() throws IOException {
    List<Object> words =
        new ArrayList<>(List.of("ls", root.resolve("inputs"), "--local", "-Devenkeel.misspelt=1"));
    fixtures.text("surface/settings.txt").lines().forEach(setting -> words.add("-D" + setting));

    assertThat(Evenkeel.run(words.toArray()).exits(0).stderr().lines())
        .singleElement()
        .asString()
        .contains("evenkeel.misspelt is not a setting");
  }

  @Test
  void statusesAndJsonOfLocalCommands() throws IOException {
    checkLocally("surface/local-commands.txt");
  }

  @Test
  @Tag("long")
  void statusAndJsonOfTheDemo() throws IOException {
    checkLocally("surface/demo.txt");
  }

  @Test
  void statusesAndJsonOfCommandsThatControlAnApplication() throws IOException {
    try (var application = new RecordedApplication(fixtures, root, RecordedApplication.STANDING)) {
      for (Fixtures.Section command : fixtures.sections("surface/control-commands.txt")) {
        check(command, application.run((Object[]) command.heading().split(" ", -1)));
      }
    }
  }

  private void checkLocally(String file) throws IOException {
    for (Fixtures.Section command : fixtures.sections(file)) {
      check(command, Evenkeel.run((Object[]) (command.heading() + " --json").split(" ", -1)));
    }
  }

  private static void check(Fixtures.Section command, Evenkeel run) throws IOException {
    List<String> recorded = command.lines();
    assertThat("exit " + run.status())
        .as("%s: %s", command.heading(), run)
        .isEqualTo(recorded.get(0));
    JsonAssertions.assertHasFields(
        run.json(), recorded.subList(1, recorded.size()), command.heading());
  }
}
