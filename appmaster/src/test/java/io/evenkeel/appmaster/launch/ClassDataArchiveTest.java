package io.evenkeel.appmaster.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassDataArchiveTest {
  private final Configuration settings = new Configuration(false);

  @ParameterizedTest
  @CsvSource({"0, true", "2, true", "3, false"})
  void containersGetEveryArchiveAndAMasterMayAddOneWhileThereAreFew(
      int archives, boolean mayAdd, @TempDir java.nio.file.Path entry) throws IOException {
    Files.createFile(entry.resolve("9.jsa.half-uploaded"));
    for (int java = 0; java < archives; java++) {
      Files.createFile(entry.resolve(java + ".jsa"));
    }

    ClassDataArchive.configure(settings, new Path(entry.toUri()));

    assertThat(ClassDataArchive.files(settings))
        .hasSize(archives)
        .allMatch(file -> Files.exists(java.nio.file.Path.of(file.toUri())));
    assertThat(ClassDataArchive.mayAdd(settings)).isEqualTo(mayAdd);
  }

  @Test
  void withoutACacheNoMasterMakesOne() {
    assertThat(ClassDataArchive.files(settings)).isEmpty();
    assertThat(ClassDataArchive.mayAdd(settings)).isFalse();
  }
}
