package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assumptions;

/** A run of curl, wget, aria2c or lftp. */
record StockClient(Process process, Path output) {
  static StockClient start(Path directory, String... words) throws IOException {
    boolean installed =
        Arrays.stream(System.getenv("PATH").split(":"))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry).resolve(words[0])));
    Assumptions.assumeTrue(
        installed || System.getenv("CI") != null, words[0] + " is not installed: see .ci/run");
    Path output = Files.createTempFile(directory.getParent(), "client", ".out");
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(Files.createDirectories(directory).toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    // No proxy, and none of the user's own settings.
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder
        .environment()
        .putAll(Map.of("LC_ALL", "C.UTF-8", "HOME", directory.getParent().toString()));
    return new StockClient(builder.start(), output);
  }

  /** Runs it to success, and returns what it printed. */
  static String run(Path directory, String... words) throws IOException {
    return start(directory, words).succeed();
  }

  String succeed() throws IOException {
    assertThat(end()).as(said()).isZero();
    return said();
  }

  String fail() throws IOException {
    assertThat(end()).as(said()).isNotZero();
    return said();
  }

  private int end() throws IOException {
    try {
      return process.onExit().orTimeout(60, TimeUnit.SECONDS).join().exitValue();
    } catch (CompletionException e) {
      process.destroyForcibly();
      throw new AssertionError("It did not end: " + said(), e);
    }
  }

  private String said() throws IOException {
    return new String(Files.readAllBytes(output), UTF_8);
  }
}
