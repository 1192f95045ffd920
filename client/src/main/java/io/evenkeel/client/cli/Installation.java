package io.evenkeel.client.cli;

import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The files that this copy of Evenkeel came with, and the Hadoop that it found. */
public final class Installation {
  /** Where the jar is in a checkout, and in the tarball. Anywhere else it has no {@code conf/}. */
  private static final Map<String, String> CONF_BY_JAR =
      Map.of("client/target/evenkeel.jar", "../../../conf", "lib/evenkeel.jar", "../../conf");

  /** It is found by its one class, of which {@code yarn jar} also has an unpacked copy. */
  public Optional<Path> jar() {
    // Hadoop's ClassUtil would take a plus sign in the path for a space.
    return Installation.class
        .getClassLoader()
        .resources("io/evenkeel/client/Launcher.class")
        .filter(url -> url.getProtocol().equals("jar"))
        .map(
            url -> Path.of(URI.create(url.getPath().substring(0, url.getPath().lastIndexOf("!/")))))
        .findFirst();
  }

  /** Set by {@code bin/evenkeel} when it has had to bring Hadoop's jars itself. */
  public boolean lacksHadoop() {
    return Boolean.getBoolean("evenkeel.hadoop.absent");
  }

  Optional<Path> confDirectory() {
    return Optional.ofNullable(System.getenv("EVENKEEL_CONF_DIR"))
        .map(Path::of)
        .or(() -> jar().flatMap(Installation::confBeside));
  }

  private static Optional<Path> confBeside(Path jar) {
    return CONF_BY_JAR.entrySet().stream()
        .filter(place -> jar.endsWith(place.getKey()))
        .map(place -> jar.resolve(place.getValue()).normalize())
        .findFirst();
  }
}
