package io.evenkeel.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.DiagnosticCommands;
import io.evenkeel.common.files.NamedFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.management.JMException;
import org.slf4j.LoggerFactory;

/**
 * The JVM's C2 compiler, which takes a third of the processor time of a client that only talks to a
 * cluster. {@code bin/evenkeel} leaves it out by an option, which {@code yarn jar} cannot be given.
 */
final class OptimisingCompiler {
  /** As in the script's {@code tuning_for}: these compute, or checksum and decrypt data. */
  private static final Set<String> COMPUTING = Set.of("--local", "demo", "export", "simulate");

  private OptimisingCompiler() {}

  static boolean isNeededFor(List<String> words) {
    return words.stream().anyMatch(word -> COMPUTING.contains(word) || word.contains("file:"));
  }

  /** For the rest of this JVM's life. A failure only costs time. */
  static void switchOff() {
    try {
      Path directives = Files.createTempFile("evenkeel-", ".json");
      try (Closeable temporary = () -> Files.delete(directives)) {
        NamedFiles.write(directives, "[{match: \"*.*\", c2: {Exclude: true}}]".getBytes(UTF_8));
        DiagnosticCommands.run("compilerDirectivesAdd", directives.toString());
      }
    } catch (IOException | JMException | RuntimeException e) {
      LoggerFactory.getLogger(OptimisingCompiler.class).info("Cannot switch off C2", e);
    }
  }
}
