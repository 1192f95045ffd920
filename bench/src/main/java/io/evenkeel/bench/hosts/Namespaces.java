package io.evenkeel.bench.hosts;

import io.evenkeel.bench.FinishedProcess;
import io.evenkeel.bench.ProcessSpec;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Hosts in network namespaces, with no route to anything else. The nodes are cabled to a bridge in
 * the head, whose own traffic therefore has no cap.
 */
final class Namespaces implements Closeable {
  static final String HEAD = "head";

  /** Set aside for documentation, and so nobody's. */
  private static final String NETWORK = "192.0.2.";

  private static final String BECOME_HOST =
      "hostname \"$1\" && mount --bind \"$2\" /etc/hosts && shift 2 && exec \"$@\"";

  private final List<String> hosts;
  private final Path hostsFile;
  private final List<String> made = new ArrayList<>();

  Namespaces(List<String> nodes, Path hostsFile) {
    this.hosts = Stream.concat(Stream.of(HEAD), nodes.stream()).toList();
    this.hostsFile = hostsFile;
  }

  void create() throws IOException {
    StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
    for (String host : hosts) {
      ProcessSpec.of("ip", "netns", "add", namespace(host)).runToTheEnd();
      made.add(host);
      ip(host, "link", "set", "lo", "up");
      if (host.equals(HEAD)) {
        ip(HEAD, "link", "add", "eth0", "type", "bridge");
      } else {
        ip(HEAD, "link", "add", host, "type", "veth", "peer", "eth0", "netns", namespace(host));
        ip(HEAD, "link", "set", host, "master", "eth0", "up");
      }
      String address = NETWORK + (hosts.indexOf(host) + 1);
      ip(host, "address", "add", address + "/24", "dev", "eth0");
      ip(host, "link", "set", "eth0", "up");
      names.append(address + " " + host + "\n");
    }
    Files.writeString(hostsFile, names);
  }

  /** Holds a node's link to this rate in each direction. */
  void cap(String node, double megabits) throws IOException {
    capSending(node, "eth0", megabits);
    capSending(HEAD, node, megabits);
  }

  /** Runs a command with the host's network and name, and with names for the other hosts. */
  ProcessSpec on(String host, ProcessSpec command) {
    return ProcessSpec.of("ip", "netns", "exec", namespace(host), "unshare", "--uts", "--mount")
        .and("sh", "-c", BECOME_HOST, "sh", host, hostsFile)
        .wrapping(command);
  }

  /** Kills all that runs on the hosts, and removes them. */
  @Override
  public void close() throws IOException {
    for (String host : made) {
      // A process may start another before it is killed.
      for (List<Long> left = processes(host); !left.isEmpty(); left = processes(host)) {
        left.forEach(pid -> ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly));
      }
      ProcessSpec.of("ip", "netns", "delete", namespace(host)).runToTheEnd();
    }
  }

  private static List<Long> processes(String host) throws IOException {
    FinishedProcess listing = ProcessSpec.of("ip", "netns", "pids", namespace(host)).runToTheEnd();
    return listing.output().lines().map(Long::valueOf).toList();
  }

  private static void capSending(String host, String device, double megabits) throws IOException {
    ProcessSpec.of("tc", "-n", namespace(host), "qdisc", "replace", "dev", device, "root", "tbf")
        .and("rate", megabits + "mbit", "burst", "256k", "latency", "50ms")
        .run();
  }

  private static void ip(String host, Object... words) throws IOException {
    ProcessSpec.of("ip", "-n", namespace(host)).and(words).run();
  }

  private static String namespace(String host) {
    return "evenkeel-" + ProcessHandle.current().pid() + "-" + host;
  }
}
