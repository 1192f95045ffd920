package io.evenkeel.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The directory that holds everything about one sandbox. */
public record StateDirectory(Path root) {
  private static final String VARIABLE = "EVENKEEL_SANDBOX_DIR";

  /** YARN puts these paths unquoted into shell commands, URIs and comma-separated lists. */
  private static final Pattern PLAIN_PATH = Pattern.compile("[\\w/.@+-]+");

  public StateDirectory {
    root = root.toAbsolutePath().normalize();
    if (!PLAIN_PATH.matcher(root.toString()).matches()) {
      throw SandboxException.badUsage(
          "YARN cannot run containers under '"
              + root
              + "'; set "
              + VARIABLE
              + " to a path of letters, digits and . _ - / only.");
    }
  }

  static StateDirectory from(Map<String, String> environment) {
    String chosen = environment.getOrDefault(VARIABLE, "");
    if (!chosen.isEmpty()) {
      return new StateDirectory(Path.of(chosen));
    }
    String user = System.getProperty("user.name").replaceAll("[^\\w.-]", "_");
    return new StateDirectory(
        Path.of(System.getProperty("java.io.tmpdir"), "evenkeel-sandbox-" + user));
  }

  /** Hadoop's configuration for clients and containers. */
  public Path conf() {
    return root.resolve("conf");
  }

  /** The {@code hadoop}, {@code hdfs} and {@code yarn} commands. */
  public Path bin() {
    return root.resolve("bin");
  }

  Path jars() {
    return root.resolve("jars");
  }

  Path javaHome() {
    return root.resolve("java");
  }

  Path data() {
    return root.resolve("data");
  }

  Path hosts() {
    return root.resolve("hosts");
  }

  Path log() {
    return root.resolve("sandbox.log");
  }

  /** The daemon's standard output and error, where a failure to start ends up. */
  Path output() {
    return root.resolve("sandbox.out");
  }

  Path pid() {
    return root.resolve("sandbox.pid");
  }

  /** Appears when the cluster is ready, and describes it to the user. */
  Path ready() {
    return root.resolve("ready");
  }

  /** Also marks the directory as a sandbox's, and so as safe to empty. */
  private Path lockFile() {
    return root.resolve("evenkeel-sandbox.lock");
  }

  boolean exists() {
    return Files.exists(root, NOFOLLOW_LINKS);
  }

  /** Refuses a directory that holds other things, or that someone else could have prepared. */
  void requireOurs() throws IOException {
    if (!Files.isDirectory(root, NOFOLLOW_LINKS)) {
      throw unusable("is a file or a link, not a directory");
    }
    if (!Files.getOwner(root).getName().equals(System.getProperty("user.name"))) {
      throw unusable("belongs to another user");
    }
    if (!Files.exists(lockFile()) && !entries().isEmpty()) {
      throw unusable("holds files that are not a sandbox's");
    }
  }

  /** Creates the directory if need be, and keeps other commands out until the result is closed. */
  Closeable lock() throws IOException {
    if (!exists()) {
      Files.createDirectories(root);
    }
    requireOurs();
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
    FileChannel channel =
        FileChannel.open(lockFile(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    channel.lock();
    return channel;
  }

  /** Deletes all but the lock. */
  void clear() throws IOException {
    for (Path entry : entries()) {
      if (!entry.equals(lockFile())) {
        deleteTree(entry);
      }
    }
  }

  public void delete() throws IOException {
    clear();
    deleteTree(root);
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> entries = Files.list(root)) {
      return entries.toList();
    }
  }

  private static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      // YARN leaves the directories of localised archives read-only.
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
      try (Stream<Path> children = Files.list(path)) {
        for (Path child : children.toList()) {
          deleteTree(child);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  private SandboxException unusable(String reason) {
    return SandboxException.badUsage(
        root + " " + reason + "; set " + VARIABLE + " to a new directory.");
  }
}
