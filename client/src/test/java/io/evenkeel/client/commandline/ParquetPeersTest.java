package io.evenkeel.client.commandline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Parquet from and to the real Spark, pyarrow and DuckDB, which {@code bench/python} installs. */
@Tag("long")
class ParquetPeersTest {
  @TempDir Path directory;

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void readsWhatTheyWriteAndWritesWhatTheyRead() throws IOException, InterruptedException {
    peers("write");
    List<String> commands = Files.readAllLines(directory.resolve("commands.tsv"));
    assertThat(commands).hasSizeGreaterThan(50);

    for (String command : commands) {
      Object[] words =
          Stream.of(command.split("\t"))
              .skip(1)
              .map(word -> word.startsWith("@") ? directory.resolve(word.substring(1)) : word)
              .toArray();
      (command.startsWith("convert") ? Cli.convert(words) : Cli.multiply(words)).succeeds();
    }

    peers("check");
  }

  private void peers(String action) throws IOException, InterruptedException {
    Path log = directory.resolve(action + ".log");
    ProcessBuilder python =
        new ProcessBuilder(
            "../bench/python", "src/test/python/parquet_peers.py", action, directory.toString());
    python.environment().put("JAVA_HOME", System.getProperty("java.home"));
    python.environment().keySet().removeIf(name -> name.matches("(HADOOP|YARN|SPARK)_.*"));
    Process process = python.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      int status = process.waitFor();
      assertThat(status).as("%s", Files.readString(log)).isZero();
    } finally {
      process.destroy();
    }
  }
}
