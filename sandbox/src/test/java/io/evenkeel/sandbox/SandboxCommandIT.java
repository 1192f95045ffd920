package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bin/evenkeel sandbox}, as a user runs it. */
@EndToEnd
class SandboxCommandIT {
  private final Shell shell;
  private final Path state;
  private final Command sandbox;

  SandboxCommandIT(Shell shell) {
    this.shell = shell;
    this.state = shell.path("state");
    this.sandbox = shell.evenkeel("sandbox").env("EVENKEEL_SANDBOX_DIR", state);
  }

  @AfterEach
  void takeDown() {
    sandbox.with("down").run();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  @Tag("long")
  void goesUpServesAndGoesDown() throws Exception {
    Outcome up = sandbox.with("up", "--nodes", 2, "--node-memory=3g").run().assertSuccess();

    assertThat(up.stderr()).contains("2 nodes of 3072 MiB", "eval \"$(bin/evenkeel sandbox env)\"");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
        .isEqualTo("rwx------");
    assertThat(sandbox.with("up").run().assertSuccess().stderr()).contains("already up", "2 nodes");
    assertThat(inSandbox("yarn node -list")).contains("Total Nodes:2");
    assertThat(inSandbox("echo hello | hdfs dfs -put - 'a file' && hdfs dfs -cat 'a file'"))
        .isEqualTo("hello\n");
    assertThat(resourceManagerPage(up)).contains("All Applications");
    String pid = Files.readString(state.resolve("sandbox.pid")).strip();
    assertThat(listeningAddresses(pid))
        .isNotEmpty()
        .allMatch(address -> address.matches("(\\[::ffff:)?127\\..*"));

    sandbox.with("down").run().assertSuccess();

    assertThat(listeningAddresses(pid)).isEmpty();
    assertThat(state).doesNotExist();
  }

  @Test
  void saysWhenNoneIsUp() {
    Outcome env = sandbox.with("env").run().assertStatus(1);

    assertThat(env.stdout()).isEmpty();
    assertThat(env.stderr()).contains("No sandbox is up");
    assertThat(sandbox.with("down").run().assertSuccess().stderr()).contains("No sandbox was up");
  }

  @Test
  @Tag("long")
  void showsWhyItCouldNotStart() {
    Outcome up =
        sandbox.with("up").env("_JAVA_OPTIONS", "-XX:MaxMetaspaceSize=12m").run().assertStatus(1);

    assertThat(up.stderr()).contains("could not start", "Metaspace", "Its log is " + state);
  }

  @ParameterizedTest
  @ValueSource(strings = {"up", "down"})
  void leavesOtherDirectoriesAlone(String action) throws IOException {
    Path precious =
        Files.writeString(Files.createDirectory(state).resolve("thesis"), "years of work");

    assertThat(sandbox.with(action).run().assertStatus(2).stderr()).contains("not a sandbox's");
    assertThat(precious).exists();
  }

  @Test
  void downSparesAProcessThatReusedARecordedId() throws IOException {
    Running bystander = shell.command("sleep", 100).start();
    Files.createFile(Files.createDirectory(state).resolve("evenkeel-sandbox.lock"));
    String pid = Long.toString(bystander.process().pid());
    Files.writeString(state.resolve("sandbox.pid"), pid);
    Path containerPid = Files.writeString(containerPidFile(), pid);
    Files.setLastModifiedTime(containerPid, FileTime.from(Instant.now().minusSeconds(60)));

    sandbox.with("down").run().assertSuccess();

    assertThat(bystander.process().isAlive()).isTrue();
  }

  @Test
  void downEndsContainersThatOutlivedTheDaemon() throws IOException {
    Running container = shell.command("sleep", 100).start();
    Files.createFile(Files.createDirectory(state).resolve("evenkeel-sandbox.lock"));
    Files.writeString(containerPidFile(), container.process().pid() + "\n");

    sandbox.with("down").run().assertSuccess();

    container.awaitExit().assertStatus(137);
  }

  @ParameterizedTest
  @CsvSource({
    "sideways, Expected `sandbox up`",
    "up --nodes, needs a value",
    "up --nodes 0, from 1 to 16",
    "up --nodes many, takes a number",
    "up --node-memory 8, such as 8g",
    "up --node-memory 1m, from 1g",
    "up --fast, Unknown option --fast"
  })
  void refusesBadUsage(String words, String message) {
    assertThat(sandbox.with((Object[]) words.split(" ", -1)).run().assertStatus(2).stderr())
        .contains(message);
    assertThat(state).doesNotExist();
  }

  @Test
  void refusesADirectoryThatYarnCannotUse() {
    Outcome up = sandbox.with("up").env("EVENKEEL_SANDBOX_DIR", shell.path("a b")).run();

    assertThat(up.assertStatus(2).stderr()).contains("YARN cannot run containers under");
  }

  private Path containerPidFile() throws IOException {
    return Files.createDirectories(state.resolve("data/yarn/node/nmPrivate/container_1"))
        .resolve("container_1.pid");
  }

  private String inSandbox(String script) {
    String exports = sandbox.with("env").run().assertSuccess().stdout();
    return shell.command("sh", "-c", exports + script).run().assertSuccess().stdout();
  }

  private static String resourceManagerPage(Outcome up) throws IOException {
    Matcher address = Pattern.compile("ResourceManager +(\\S+)").matcher(up.stderr());
    assertThat(address.find()).as(up.stderr()).isTrue();
    try (InputStream in = URI.create(address.group(1)).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private List<String> listeningAddresses(String pid) {
    return shell
        .command("ss", "-Hltunp")
        .run()
        .assertSuccess()
        .stdout()
        .lines()
        .filter(line -> line.contains("pid=" + pid + ","))
        .map(line -> line.split(" +", -1)[4])
        .toList();
  }
}
