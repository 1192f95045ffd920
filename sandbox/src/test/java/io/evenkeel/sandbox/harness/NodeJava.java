package io.evenkeel.sandbox.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.apache.hadoop.yarn.api.records.ContainerId;

/**
 * A {@code --java-home} that starts the real Java, except where a test has arranged a fault. Its
 * workers do too little to repay the optimising compiler.
 */
public final class NodeJava {
  private static final String SCRIPT =
      """
      #!/usr/bin/env bash
      if [[ $* == *WorkerMain* ]]; then
        [[ ! -e $JAVA_HOME/stall ]] || { touch "$JAVA_HOME/stalled/$CONTAINER_ID"; exec sleep 600; }
        ! rm "$JAVA_HOME/break-native" 2>/dev/null || touch native
        if [[ -e $JAVA_HOME/break-scratch ]]; then
          ln -s "$NM_HOST" "$JAVA_HOME/bad-host" 2>/dev/null
          [[ $(readlink "$JAVA_HOME/bad-host") != "$NM_HOST" ]] || { rm -r tmp; touch tmp; }
        fi
      fi
      exec "$JAVA_HOME/real/bin/java" %s "${@/#-XX:TieredStopAtLevel=4/-XX:TieredStopAtLevel=1}"
      """
          .formatted(Shell.UNVERIFIED);

  private final Path home;

  public NodeJava(Shell shell) throws IOException {
    home = Files.createTempDirectory(shell.directory(), "java");
    Files.createDirectory(home.resolve("stalled"));
    Files.createSymbolicLink(home.resolve("real"), Path.of(System.getProperty("java.home")));
    Path java =
        Files.writeString(Files.createDirectory(home.resolve("bin")).resolve("java"), SCRIPT);
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
  }

  public Path home() {
    return home;
  }

  /** From now on workers' containers start but never register, and cost no processor time. */
  public NodeJava stallWorkers() throws IOException {
    Files.createFile(home.resolve("stall"));
    return this;
  }

  public void letWorkersStart() throws IOException {
    Files.delete(home.resolve("stall"));
  }

  /** Waits for the {@code number}th stalled container, counting from 1. */
  public ContainerId awaitStalled(int number) {
    return Patience.await(number + " stalled containers")
        .until(
            () ->
                Arrays.stream(home.resolve("stalled").toFile().list())
                    .map(ContainerId::fromString)
                    .sorted()
                    .toList(),
            stalled -> stalled.size() >= number)
        .get(number - 1);
  }

  /** Every worker on the first one's node finds a file in place of its scratch directory. */
  public NodeJava breakScratchOnOneNode() throws IOException {
    Files.createFile(home.resolve("break-scratch"));
    return this;
  }

  /** The next worker finds a file where it would unpack its native libraries. */
  public void breakNativeLibraryOnce() throws IOException {
    Files.createFile(home.resolve("break-native"));
  }
}
