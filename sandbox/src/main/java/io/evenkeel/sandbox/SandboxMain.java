package io.evenkeel.sandbox;

import java.io.IOException;
import java.util.List;

/** {@code evenkeel sandbox}. Loads nothing of Hadoop, which runs in {@link SandboxDaemon}. */
public final class SandboxMain {
  private static final String HELP =
      """
      Usage: evenkeel sandbox up [--nodes N] [--node-memory SIZE] [--quiet]
             evenkeel sandbox env
             evenkeel sandbox down

      Runs HDFS and YARN on this machine, on loopback addresses only.

        up    Start the sandbox in the background and wait until it is ready
        env   Print shell commands that put its hadoop, hdfs and yarn on the PATH
        down  Stop it and its containers, and delete its data

      Options of up:
        --nodes N           Pairs of DataNode and NodeManager (default 3)
        --node-memory SIZE  Memory that YARN hands out on each node (default 8g)
        --quiet             Print only errors

      EVENKEEL_SANDBOX_DIR says where the sandbox keeps its data (default:
      evenkeel-sandbox-USER in the temporary directory).

      Example:
        evenkeel sandbox up
        eval "$(evenkeel sandbox env)"
        yarn node -list
        evenkeel sandbox down
      """;

  private static final String NEXT_STEPS =
      """

      To use it in this shell:  eval "$(bin/evenkeel sandbox env)"
      To stop and delete it:    bin/evenkeel sandbox down
      """;

  private SandboxMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    try {
      run(List.of(arguments));
    } catch (SandboxException e) {
      System.err.println("evenkeel: " + e.getMessage());
      System.exit(e.exitStatus());
    } catch (IOException e) {
      System.err.println("evenkeel: Cannot use the sandbox's files: " + e);
      System.exit(1);
    }
  }

  private static void run(List<String> arguments) throws IOException, InterruptedException {
    if (arguments.contains("--help") || arguments.contains("-h")) {
      System.out.print(HELP);
      return;
    }
    Sandbox sandbox =
        new Sandbox(SandboxInstallation.current(), StateDirectory.from(System.getenv()));
    if (!arguments.isEmpty() && arguments.get(0).equals("up")) {
      UpOptions options = UpOptions.parse(arguments.subList(1, arguments.size()));
      String description = sandbox.up(options.size());
      if (!options.quiet()) {
        System.err.print(description + NEXT_STEPS);
      }
    } else if (arguments.equals(List.of("env"))) {
      System.out.print(sandbox.environment());
    } else if (arguments.equals(List.of("down"))) {
      System.err.println(
          sandbox.down() ? "The sandbox is down and its data deleted." : "No sandbox was up.");
    } else {
      throw SandboxException.badUsage(
          "Expected `sandbox up`, `sandbox env` or `sandbox down`; see `evenkeel sandbox --help`.");
    }
  }
}
