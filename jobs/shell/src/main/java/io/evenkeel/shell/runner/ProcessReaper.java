package io.evenkeel.shell.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * Starts commands, one at a time, and ends everything that they start. The killing is done by a
 * script in a session of its own, which outlives this JVM however that dies.
 */
final class ProcessReaper implements AutoCloseable {
  /** macOS has no setsid program. */
  private static final List<String> IN_NEW_SESSION =
      System.getProperty("os.name").startsWith("Mac")
          ? List.of("perl", "-MPOSIX", "-e", "setsid; exec @ARGV")
          : List.of("setsid");

  /** Inherited through any fork, so it finds processes that have left their parent and session. */
  private final String marker = "EVENKEEL_MARK_" + UUID.randomUUID().toString().replace("-", "");

  private final Process script;
  private long started;

  /** It removes {@code scratch} when it ends. */
  ProcessReaper(Path scratch) throws IOException {
    String source = IOUtils.toString(ProcessReaper.class.getResource("reaper.sh"), UTF_8);
    ProcessBuilder builder =
        new ProcessBuilder(shell(source, "evenkeel-reaper", marker, scratch.toString()))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    script = builder.start();
    call("ready");
  }

  boolean isAlive() {
    return script.isAlive();
  }

  /** Runs the command with the builder's directory, environment and streams. */
  Process start(ProcessBuilder builder, String command) throws IOException {
    builder.environment().put(marker, Long.toString(++started));
    return builder.command(shell(asAscii(command))).start();
  }

  void watch(Process command) throws IOException {
    send("watch " + command.pid());
  }

  /** Kills what an ended command has left in its process group, which takes no search. */
  void killGroup() throws IOException {
    call("kill-group");
  }

  /** Kills every process that the latest command has started. */
  void kill() throws IOException {
    call("kill " + started);
  }

  @Override
  public void close() throws IOException {
    script.getOutputStream().close();
    script.onExit().join();
  }

  private void send(String request) throws IOException {
    script.getOutputStream().write((request + "\n").getBytes(UTF_8));
    script.getOutputStream().flush();
  }

  private void call(String request) throws IOException {
    send(request);
    if (script.getInputStream().read() < 0) {
      throw new IOException("The process reaper has ended");
    }
  }

  private static List<String> shell(String... words) {
    return Stream.of(IN_NEW_SESSION, List.of("bash", "--norc", "-c", "--"), List.of(words))
        .flatMap(List::stream)
        .toList();
  }

  /** Java encodes arguments by the locale, and would turn what that lacks into question marks. */
  private static String asAscii(String command) {
    return command.chars().allMatch(character -> character < 0x80)
        ? command
        : "eval -- $'" + HexFormat.of().withPrefix("\\x").formatHex(command.getBytes(UTF_8)) + "'";
  }
}
