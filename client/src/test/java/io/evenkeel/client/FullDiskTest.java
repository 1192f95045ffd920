package io.evenkeel.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commands in a process that may write no file of more than 4 KiB. */
@Timeout(120)
class FullDiskTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "multiply column.csv row.csv out/c.npy, 1",
    "convert column.csv out/c.npy, 1",
    "export column.csv out/copy, 1",
    "run commands.txt --results out/results, 1",
    "generate 2 2 out/c.npy --report out/job.html, 0"
  })
  void theErrorNamesTheFile(String line, int status) throws IOException, InterruptedException {
    Files.writeString(directory.resolve("column.csv"), "1.5\n".repeat(2000));
    Files.writeString(directory.resolve("row.csv"), "1,2,3\n");
    Files.writeString(directory.resolve("commands.txt"), "head -c 3000 /dev/zero\n".repeat(200));
    Path out = Files.createDirectory(directory.resolve("out"));
    List<String> words = new ArrayList<>(List.of("bash", "-c", "ulimit -f 4; exec \"$@\"", "bash"));
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", Main.class.getName()));
    words.addAll(List.of((line + " --local --quiet --workers 1").split(" ")));
    ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("LC_ALL", "C");

    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(process.waitFor()).as(output).isEqualTo(status);
    assertThat(output).containsPattern("\\Q" + out.toRealPath() + "\\E/\\S+: File too large");
  }
}
