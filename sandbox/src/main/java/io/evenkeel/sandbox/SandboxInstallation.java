package io.evenkeel.sandbox;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.jar.JarFile;

/** The sandbox's jar, and the Hadoop that the build put beside it. */
public record SandboxInstallation(Path jar, String hadoopVersion) {

  /** The installation that this class was loaded from. */
  public static SandboxInstallation current() throws IOException {
    URL location = SandboxInstallation.class.getProtectionDomain().getCodeSource().getLocation();
    Path jar = Path.of(URI.create(location.toString()));
    try (JarFile file = new JarFile(jar.toFile())) {
      return new SandboxInstallation(
          jar, file.getManifest().getMainAttributes().getValue("Hadoop-Version"));
    }
  }

  /** The jars that clients and containers get. */
  Path sharedJars() {
    return hadoop().resolve("shared");
  }

  String daemonClasspath() {
    return jar + ":" + sharedJars() + "/*:" + hadoop().resolve("daemons") + "/*";
  }

  private Path hadoop() {
    return jar.resolveSibling("hadoop-" + hadoopVersion);
  }
}
