package io.evenkeel.client.commandline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.client.cli.CommandDispatcher;
import io.evenkeel.client.cli.CommandGroup;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.command.RunCommand;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.LocalDirectory;
import io.evenkeel.common.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code run --each} with {@code --local}, in this JVM. An {@code @} is the test's directory. */
@EnabledOnOs(OS.LINUX)
class RunOverFilesTest {
  private static final String COPY = "echo {name} >> @/ran; cp {in} {out}";

  private record Ended(int status, JsonNode json, String messages) {
    int count(String field) {
      return json.get(field).asInt();
    }
  }

  @TempDir Path directory;

  @Test
  void givesEveryNameToTheShellAsPlainText() throws IOException {
    List<String> names =
        List.of("a b", "it's \"so\"", "$(touch x)`y`;*", "-n", "two\nlines", "é:日本%20", "{out}\\");
    for (String name : names) {
      write("in/" + name, "of " + name);
    }
    write("in/_SUCCESS", "");
    write("in/directory/file", "");

    Ended run = run("{ cat {in}; printf '|%s' {name} \"{path}\"; } > '{out}'");

    assertThat(run.status()).as(run.messages()).isZero();
    assertThat(run.messages()).contains("1 hidden name, such as _SUCCESS", "in/directory");
    assertThat(names("out")).containsExactlyInAnyOrderElementsOf(names);
    for (String name : names) {
      assertThat(read("out/" + name))
          .isEqualTo("of %1$s|%1$s|file:%2$s/in/%1$s".formatted(name, directory));
    }
    assertThat(read("results/index.tsv").lines()).hasSize(1 + names.size());
  }

  @Test
  void publishesOnlyWhatSucceededAndWhole() throws IOException {
    for (String name : List.of("tree", "failed", "nothing", "pipe", "link")) {
      write("in/" + name, name);
    }

    Ended run =
        run(
            "case {name} in tree) mkdir -p {out}/a/empty; mv {in} {out}/a/b;; pipe) mkfifo {out};;"
                + " failed) echo half > {out}; false;; link) ln -s {in} {out};; esac");

    assertThat(run.status()).isOne();
    assertThat(names("out")).containsExactly("link", "tree");
    assertThat(read("out/tree/a/b")).isEqualTo("tree");
    assertThat(names("out/tree/a")).containsExactly("b", "empty");
    assertThat(read("out/link")).isEqualTo("link");
    assertThat(read("in/tree")).isEqualTo("tree");
    assertThat(run.count("commandsFailed")).isEqualTo(2);
    assertThat(run.messages()).contains("status 125", "pipe is neither a readable file nor");
  }

  @Test
  void aRerunSkipsWhatIsUpToDate() throws IOException {
    for (String name : List.of("same", "longer", "touched", "lost")) {
      write("in/" + name, "1");
    }
    run(COPY);
    Files.delete(path("ran"));
    write("in/longer", "22");
    write("in/touched", "2");
    Files.setLastModifiedTime(path("in/touched"), FileTime.fromMillis(0));
    write("in/new", "3");
    Files.delete(path("out/lost"));

    assertThat(run(COPY).count("commandsSkipped")).isOne();

    assertThat(read("ran").lines()).containsExactlyInAnyOrder("longer", "touched", "lost", "new");
    assertThat(read("out/longer") + read("out/touched") + read("out/lost")).isEqualTo("2221");
    assertThat(run(COPY).count("commandsSkipped")).isEqualTo(5);
  }

  @Test
  void anotherCommandReplacesItsOutputsAndSoDoesTheFirstAgain() throws IOException {
    write("in/a", "1");
    run(COPY);

    run("mkdir {out}; touch {out}/part");
    assertThat(names("out/a")).containsExactly("part");
    run(COPY);
    assertThat(read("out/a")).isEqualTo("1");
    run(": {out}");
    assertThat(names("out")).isEmpty();
  }

  @Test
  void replacesSomebodyElsesFileOnlyWhenAsked() throws IOException {
    write("in/a", "new");
    write("out/a", "mine");
    write("out/other", "mine");

    Ended refused = run(COPY);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.messages()).contains("out/a exists", "--overwrite");
    assertThat(path("results")).doesNotExist();
    assertThat(read("out/a")).isEqualTo("mine");

    assertThat(run(COPY, "--overwrite").status()).isZero();
    assertThat(read("out/a") + read("out/other")).isEqualTo("newmine");
  }

  @ParameterizedTest
  @CsvSource({
    "'false', out/a",
    "'cp {in} {out}', out/a",
    "'mkdir -p {out}/part; cp {in} {out}/part', out/a/part/added"
  })
  void aFilePutAtAnOutputsNameLaterIsSomebodyElses(String first, String file) throws IOException {
    write("in/a", "1");
    run(first + " # {out}");
    write(file, "mine");

    Ended refused = run(COPY);

    assertThat(refused.status()).as(refused.messages()).isEqualTo(2);
    assertThat(refused.messages()).contains("out/a exists", "--overwrite");
    assertThat(read(file)).isEqualTo("mine");
  }

  @Test
  void anOutputStaysItsOwnAfterAFailureAndIsCheckedAfterAKill() throws IOException {
    write("in/a", "1");
    run(COPY);
    run("false {out}");
    Files.createDirectories(path("results/.evenkeel/runs/killed"));

    assertThat(run("echo 2 > {out}").status()).isZero();
    assertThat(read("out/a")).isEqualTo("2\n");

    write("out/a", "mine");
    Files.createDirectories(path("results/.evenkeel/runs/killed"));

    assertThat(run(COPY).status()).isEqualTo(2);
    assertThat(read("out/a")).isEqualTo("mine");
  }

  @Test
  void startsWithTheLargestFileAndSurvivesOneThatHasGone() throws IOException {
    write("in/a", "1");
    write("in/b", "333");
    write("in/c", "22");

    Ended run = run(COPY + "; rm -f @/in/a", "--workers", "1");

    assertThat(read("ran")).isEqualTo("b\nc\n");
    assertThat(run.json().get("failedItems").get(0).get("cause").asText())
        .contains("Its input cannot be fetched", "no such file");
    assertThat(names("out")).containsExactly("b", "c");
  }

  @Test
  void unpacksAnArchiveOnceForEachWorker() throws IOException {
    write("env/bin/tool", "#!/bin/sh\ncd env && pwd -P\n").toFile().setExecutable(true);
    new ProcessBuilder("tar", "czf", "../env.tar.gz", ".")
        .directory(path("env").toFile())
        .start()
        .onExit()
        .join();
    Set<String> places = new HashSet<>();
    for (int number = 0; number < 6; number++) {
      write("in/" + number, "");
    }

    Ended run = run("env/bin/tool > {out}", "--archive", "@/env.tar.gz#env");

    assertThat(run.status()).as(run.messages()).isZero();
    for (String name : names("out")) {
      places.add(read("out/" + name).strip());
    }
    assertThat(places).hasSizeBetween(1, 2).noneMatch(place -> Files.exists(Path.of(place)));
  }

  @ParameterizedTest
  @CsvSource({
    "--each, @/missing/*, matches no file",
    "--each, @/in, For the files in what it matches",
    "--each, @/in/*/*, would both be published",
    "--each, @/in/[, is not a pattern",
    "--outputs, @/in, would take the place of",
    "--outputs, @/results, would take the place of",
    "--outputs, @/in/1/part, is not a directory",
    "--command, cat {in}, has no {out}",
    "--command, ' ', is empty"
  })
  void refusesBeforeWritingAnything(String option, String value, String message)
      throws IOException {
    for (String name : List.of("a", "1/part", "2/part")) {
      write("in/" + name, "");
    }

    Ended run = run(COPY, option, value, "--overwrite");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.messages()).contains(message);
    assertThat(names(".")).containsExactly("in");
  }

  private Ended run(String command, String... options) throws IOException {
    String common =
        "run --local --workers 2 --json --each @/in/* --outputs @/out --results @/results";
    String[] words =
        Stream.of(common.split(" "), new String[] {"--command", command}, options)
            .flatMap(Stream::of)
            .map(word -> word.replace("@", directory.toString()))
            .toArray(String[]::new);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        new CommandDispatcher(
                List.of(new CommandGroup("Tested", new RunCommand())),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                new Interruption())
            .run(words);
    return new Ended(status, Json.read(out.toByteArray(), JsonNode.class), err.toString(UTF_8));
  }

  private Path path(String name) {
    return FileSystems.localPath(directory + "/" + name);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(path(name).getParent());
    return Files.writeString(path(name), text);
  }

  private String read(String name) throws IOException {
    return Files.readString(path(name));
  }

  private Set<String> names(String name) throws IOException {
    return new LocalDirectory(directory.toUri()).list(name);
  }
}
