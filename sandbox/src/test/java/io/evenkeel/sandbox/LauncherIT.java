package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code bin/evenkeel} starts, seen from a copy of it among programs that only echo. */
@EndToEnd
class LauncherIT {
  private static final String ECHO = "printf '%s\\n' \"$0\" \"$@\"";

  private final Shell shell;
  private final Path checkout;
  private final Path launcher;
  private final Path jar;
  private final Path jdk;
  private final Command evenkeel;

  LauncherIT(Shell shell) throws IOException {
    this.shell = shell;
    checkout = shell.path("a checkout");
    launcher = Files.createDirectories(checkout.resolve("bin")).resolve("evenkeel");
    Files.copy(
        Shell.CHECKOUT.resolve("bin/evenkeel"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
    Files.createDirectories(checkout.resolve("client/target/lib"));
    jar = Files.createFile(checkout.resolve("client/target/evenkeel.jar"));
    jdk = shell.path("a jdk");
    script(jdk.resolve("bin/java"), ECHO + " \"$(locale charmap)\"");
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"17.0.2\"\n");
    evenkeel = shell.command(launcher).env("JAVA_HOME", jdk);
  }

  @Test
  void runsWithoutHadoopThroughLinksInAnEmptyEnvironment() throws IOException {
    Files.createSymbolicLink(shell.path("first"), Path.of("a checkout/bin/evenkeel"));
    Path link = Files.createSymbolicLink(shell.path("second"), shell.path("first"));

    assertThat(
            lines(shell.command("env", "-i", "JAVA_HOME=" + jdk, link, "multiply", "a *.npy", "")))
        .contains("-Devenkeel.hadoop.absent=true")
        .endsWith(
            jar + ":" + jar.resolveSibling("lib") + "/*",
            "io.evenkeel.client.Launcher",
            "multiply",
            "a *.npy",
            "",
            "UTF-8");
  }

  @Test
  void usesAConfigurationDirectoryAlone() {
    assertThat(lines(evenkeel.with("demo").env("YARN_CONF_DIR", shell.directory())))
        .doesNotContain("-Devenkeel.hadoop.absent=true")
        .anyMatch(word -> word.startsWith(jar + ":" + shell.directory() + ":"));
  }

  @ParameterizedTest
  @CsvSource({"status, true", "export, false", "--local, false", "file:///a.npy, false"})
  void keepsTheOptimisingCompilerForAClientThatDoesTheWork(String word, boolean quick) {
    List<String> words = lines(evenkeel.with(word).env("YARN_CONF_DIR", shell.directory()));

    assertThat(words.contains("-XX:TieredStopAtLevel=1")).isEqualTo(quick);
  }

  @Test
  void takesTheClasspathFromHadoopsYarnCommand() throws IOException {
    Path yarn = script(shell.path("hadoop/bin/yarn"), "echo \"/the $1/*\"");
    script(shell.path("hadoop/bin/hadoop"), ECHO);
    Files.createDirectories(shell.path("hadoop/etc/hadoop"));

    for (Command found :
        List.of(evenkeel.env("HADOOP_HOME", shell.path("hadoop")), withOnPath(yarn))) {
      assertThat(lines(found.with("status")))
          .startsWith(jdk + "/bin/java")
          .containsSequence(
              "-cp", jar + ":/the classpath/*", "io.evenkeel.client.Launcher", "status");
    }
  }

  @ParameterizedTest
  @CsvSource({"a jdk, true", "an older jdk, false"})
  void keepsTheSitesOptionsThatSuitItsJavaEvenBehindAVendorsWrapper(String pinned, boolean same)
      throws IOException {
    Path real =
        Files.writeString(
            shell.path("yarn.distro"),
            """
            export JAVA_HOME='%s'
            HADOOP_OPTS="$HADOOP_OPTS -Dsite=1 -XX:+UseG1GC" HADOOP_CLIENT_OPTS=-Xmx1g
            echo /hadoop
            """
                .formatted(shell.path(pinned)));
    Path yarn = script(shell.path("vendor/yarn"), "exec bash '" + real + "' \"$@\"");
    script(shell.path("vendor/hadoop"), ECHO);

    List<String> words = lines(withOnPath(yarn).env("HADOOP_CLIENT_OPTS", "-Xmx2g"));

    assertThat(words).containsSubsequence("-Dsite=1", "-Xmx1g", "-Xmx2g");
    assertThat(words.contains("-XX:+UseG1GC")).isEqualTo(same);
  }

  @Test
  void passesOnTheUsersVariablesThatHaveTheNamesOfItsOwn() throws IOException {
    script(jdk.resolve("bin/java"), "echo \"$root $jar $name $words\"");
    Path yarn = script(shell.path("hadoop/bin/yarn"), "exec bash -c 'echo /hadoop' yarn");
    script(shell.path("hadoop/bin/hadoop"), ECHO);
    Command command = withOnPath(yarn).env("EVENKEEL_CLASS_CACHE", "off");

    assertThat(lines(command.env("root", "/a").env("jar", "b").env("name", "c").env("words", "d")))
        .containsExactly("/a b c d");
  }

  @Test
  void aPipeEndsWithoutWaitingForClassesToBeArchived() throws IOException {
    script(
        jdk.resolve("bin/java"),
        """
        for word; do
          case $word in
            -Devenkeel.unpack-to=*) touch "${word#*=}/evenkeel-classes.jar" ;;
            -Devenkeel.class-list=*) touch "${word#*=}" ;;
            -Xshare:dump)
              touch "$XDG_CACHE_HOME/archiving"
              for try in $(seq 300); do [ -e "$XDG_CACHE_HOME/archiving" ] || break; sleep 0.1; done
              rm -f "$XDG_CACHE_HOME/archiving" ;;
          esac
        done
        """);
    String twice =
        """
        for run in 1 2; do "$0" status 2>&1 | cat; done
        for try in $(seq 100); do rm "$XDG_CACHE_HOME/archiving" && exit; sleep 0.1; done
        echo 'It had been waited for'
        """;
    Command command = shell.command("bash", "-c", twice, launcher).env("JAVA_HOME", jdk);

    assertThat(
            lines(
                command
                    .env("EVENKEEL_CLASS_CACHE", "on")
                    .env("XDG_CACHE_HOME", shell.path("cache"))))
        .isEmpty();
  }

  @Test
  void archivesClassesInOneProcessAtATime() throws IOException {
    script(
        jdk.resolve("bin/java"),
        """
        for word; do
          case $word in
            -Devenkeel.unpack-to=*) touch "${word#*=}/evenkeel-classes.jar" ;;
            -Devenkeel.class-list=*) touch "${word#*=}" ;;
            -Xshare:dump)
              echo started >>"$XDG_CACHE_HOME/dumps"
              for try in $(seq 300); do [ -e "$XDG_CACHE_HOME/dumps" ] || break; sleep 0.1; done ;;
          esac
        done
        """);
    String several =
        """
        for command in status status ls ls wait wait; do "$0" $command; done
        for try in $(seq 100); do [ -s "$XDG_CACHE_HOME/dumps" ] && break; sleep 0.1; done
        sleep 0.5; cat "$XDG_CACHE_HOME/dumps"; rm "$XDG_CACHE_HOME/dumps"
        """;
    Command command =
        shell
            .command("bash", "-c", several, launcher)
            .env("JAVA_HOME", jdk)
            .env("EVENKEEL_CLASS_CACHE", "on")
            .env("XDG_CACHE_HOME", shell.path("cache"));

    assertThat(lines(command)).containsExactly("started");
  }

  @Test
  void prefersItsOwnVariableToJavaHome() {
    assertThat(lines(evenkeel.env("JAVA_HOME", "/an/older/java").env("EVENKEEL_JAVA_HOME", jdk)))
        .startsWith(jdk + "/bin/java");
  }

  @Test
  void doesNotTakeJavaScriptsYarnForHadoop() throws IOException {
    Path yarn = script(shell.path("node/bin/yarn"), ECHO);

    assertThat(lines(withOnPath(yarn).with("status"))).contains("-Devenkeel.hadoop.absent=true");
  }

  @Test
  void buildsAMissingJarWithoutWritingToStandardOutput() throws IOException {
    Files.delete(jar);
    Path maven =
        script(shell.path("maven/mvn"), "echo mvn \"$@\"; touch client/target/evenkeel.jar");

    Outcome first = withOnPath(maven).run().assertSuccess();

    assertThat(first.stderr()).contains("-pl client -am package");
    assertThat(first.stdout()).contains("io.evenkeel.client.Launcher").doesNotContain("mvn");
    assertThat(withOnPath(maven).run().stderr()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1.8.0_412, 8", "11.0.23, 11"})
  void refusesAnOldJava(String version, int feature) throws IOException {
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");

    assertThat(evenkeel.run().assertStatus(2).stderr())
        .hasLineCount(1)
        .contains("is Java " + feature + "; install Java 17");
  }

  @Test
  void saysWhenJavaIsMissing() {
    assertThat(evenkeel.env("JAVA_HOME", checkout).run().assertStatus(2).stderr())
        .hasLineCount(1)
        .contains("has no bin/java");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--local", "--help"})
  void startsNoSandboxForADemoThatNeedsNone(String option) {
    assertThat(lines(evenkeel.with("demo", option))).contains("-Devenkeel.hadoop.absent=true");
  }

  @Test
  @Tag("long")
  void anInterruptedDemoEndsBeforeItsSandboxIsRemoved() throws IOException {
    Files.createSymbolicLink(checkout.resolve("sandbox"), Shell.CHECKOUT.resolve("sandbox"));
    packageWaitingClient();
    Running demo = shell.command(launcher, "demo").start();
    Path state = Path.of(demo.awaitStderr("^/tmp/evenkeel-demo"));
    ProcessHandle daemon =
        ProcessHandle.of(Long.parseLong(Files.readString(state.resolve("sandbox.pid")).strip()))
            .orElseThrow();

    Outcome outcome = demo.interrupt().awaitExit();

    assertThat(outcome.assertStatus(130).stdout()).isEqualTo("HDFS still answers: true\n");
    assertThat(state).doesNotExist();
    assertThat(daemon.info().command()).isEmpty();
  }

  private void packageWaitingClient() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, WaitingClient.class.getName());
    String entry = WaitingClient.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream in = WaitingClient.class.getResourceAsStream("/" + entry)) {
      out.putNextEntry(new JarEntry(entry));
      in.transferTo(out);
    }
  }

  private Command withOnPath(Path program) {
    return evenkeel.env("PATH", program.getParent() + ":/usr/bin:/bin");
  }

  private static List<String> lines(Command command) {
    return command.run().assertSuccess().stdout().lines().toList();
  }

  private static Path script(Path path, String body) throws IOException {
    Files.createDirectories(path.getParent());
    Files.writeString(path, "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
  }
}
