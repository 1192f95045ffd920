package io.evenkeel.client.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.util.ClassUtil;

/** The files that this copy of Evenkeel came with, and the Hadoop that it found. */
public final class Installation {
  /** Where {@code conf/} is from the jar: in a checkout, or beside the jar's directory. */
  private static final List<String> CONF_PLACES = List.of("../../../conf", "../../conf");

  /**
   * Under {@code yarn jar} this class is loaded from an unpacked copy, so its own source misleads.
   */
  public Optional<Path> jar() {
    return Optional.ofNullable(ClassUtil.findContainingJar(Installation.class)).map(Path::of);
  }

  /** Set by {@code bin/evenkeel} when it has had to bring Hadoop's jars itself. */
  public boolean lacksHadoop() {
    return Boolean.getBoolean("evenkeel.hadoop.absent");
  }

  Optional<Path> confDirectory() {
    return Optional.ofNullable(System.getenv("EVENKEEL_CONF_DIR"))
        .map(Path::of)
        .or(
            () ->
                jar()
                    .flatMap(
                        jar ->
                            CONF_PLACES.stream()
                                .map(place -> jar.resolve(place).normalize())
                                .filter(Files::isDirectory)
                                .findFirst()));
  }

  String version() throws IOException {
    try (InputStream in = requireNonNull(Installation.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    }
  }
}
