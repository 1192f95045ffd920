package io.evenkeel.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.util.Shell;

/** The names by which the sandbox's nodes know themselves and each other. */
final class LoopbackHosts {
  private LoopbackHosts() {}

  /** Linux routes all of 127/8 to loopback, so each node can be a host of its own there. */
  static String ofNode(int index) {
    return index > 0 && Shell.LINUX ? "127.0.0." + (index + 1) : "localhost";
  }

  /**
   * Writes the file that this JVM was told to resolve names by. YARN replaces a loopback address in
   * its links with the machine's name, which therefore has to lead back to localhost.
   */
  static void writeHostsFile() throws IOException {
    String file =
        requireNonNull(System.getProperty("jdk.net.hosts.file"), "-Djdk.net.hosts.file is not set");
    String machine = Shell.execCommand("uname", "-n").strip();
    Files.writeString(Path.of(file), "127.0.0.1 localhost " + machine + "\n");
  }
}
