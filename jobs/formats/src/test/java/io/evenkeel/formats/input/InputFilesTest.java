package io.evenkeel.formats.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.ReadMatrix;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.SplitReading;
import io.evenkeel.formats.spi.TableOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputFilesTest {
  private final FileSystems fileSystems = new FileSystems(new Configuration(false));
  private final List<String> warnings = new ArrayList<>();
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t           | t/p-10 t/p-2 t/_SUCCESS t/.p-2.crc t/_logs/x | t/p-2 t/p-10
          t           | t/d=10/h=1/p t/d=9/h=a:b/p t/_k=1/p          | t/_k=1/p t/d=9/h=a:b/p t/d=10/h=1/p
          t           | t/p t/_temporary/x t/_SUCCESS                | t/p
          t/*         | t/p-10 t/p-2 t/_SUCCESS t/sub/p              | t/p-2 t/p-10 t/sub/p
          t/*.csv     | t/a.csv t/b.tsv                              | t/a.csv
          t/_*        | t/_a t/b                                     | t/_a
          t/d=[12]/p  | t/d=1/p t/d=2/p t/d=2/q t/d=3/p              | t/d=1/p t/d=2/p
          {a/x,b/y,a} | a/x b/y b/z                                  | a/x b/y
          t/[a]       | t/[a] t/a                                    | t/[a]
          t/*         | t/base_20240101/p t/metadata/p               | t/base_20240101/p t/metadata/p
          """)
  void findsDataFilesInNaturalOrder(String input, String files, String found) throws IOException {
    create(files);

    assertThat(InputFiles.pin(fileSystems, uri(input), warnings::add))
        .map(file -> directory.relativize(FileSystems.localPath(file.path())).toString())
        .containsExactly(found.split(" "));
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t          | t/_SUCCESS                               | no part files
          t/*.csv    | t/p                                      | matches no file
          t/[a       | t/p                                      | is not a pattern
          t          | t/p t/old/p                              | old, which is not a partition
          t          | t/d=1/p t/d=1/_temporary/x               | has not finished
          t/*/p      | t/d=1/p t/_temporary/x                   | has not finished
          t          | t/p t/q._COPYING_                        | still being copied
          t          | t/p t/_delta_log/0.json                  | t is a Delta table
          t/*        | t/p t/_delta_log/0.json                  | t, a Delta table
          t/d=1      | t/d=1/p t/_delta_log/0.json              | t, a Delta table
          t/d=1/p    | t/d=1/p t/.hoodie/hoodie.properties      | t, a Hudi table
          t          | t/data/p t/metadata/v1.metadata.json     | t is an Iceberg table
          t/data     | t/data/p t/metadata/00-a.metadata.json   | t, an Iceberg table
          t          | t/d=1/delta_0000001_0000001_0000/0_0     | a transactional Hive table
          t/base_9/* | t/base_9/bucket_00000                    | a transactional Hive table
          """)
  void refusesWhatIsNotTheWholeTable(String input, String files, String message)
      throws IOException {
    create(files);

    assertThatThrownBy(() -> open(input))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void readsAFileOfAnotherFormatThatLiesInATable() throws IOException {
    create("t/_delta_log/0.json");
    Files.writeString(directory.resolve("t/weights.csv"), "1,2\n");

    assertThat(open("t/weights.csv").shape().columns()).isEqualTo(2);
  }

  @Test
  void refusesATextFileOfATransactionalHiveTable() throws IOException {
    String file = "t/delta_0000001_0000001_0000/000000_0";
    create(file);
    Files.writeString(directory.resolve(file), "1\0012\n");

    assertThatThrownBy(() -> open(file)).hasMessageContaining("t, a transactional Hive table");
  }

  @ParameterizedTest
  @ValueSource(strings = {"# Notes\n", "x,y\n", "1,2\n"})
  void refusesABinaryPartAfterOneOfText(String text) throws IOException {
    create("t/README t/part-0");
    Files.writeString(directory.resolve("t/README"), text);
    Files.writeString(directory.resolve("t/part-0"), "PAR1\25\4\25\0");

    assertThatThrownBy(() -> open("t")).hasMessageContainingAll("README is text", "part-0 is not");
  }

  @Test
  void saysThatAPartitionKeyIsNoColumn() throws IOException {
    create("t/day=1/p");
    Files.writeString(directory.resolve("t/day=1/p"), "x,y\n1,2\n");

    assertThatThrownBy(() -> new ReadMatrix(directory.resolve("t"), ReadMatrix.naming("", "DAY")))
        .hasMessageContaining("is partitioned by");
  }

  @Test
  void warnsOfASparkStream() throws IOException {
    create("t/p t/_spark_metadata/0");

    assertThat(InputFiles.pin(fileSystems, uri("t"), warnings::add)).hasSize(1);
    assertThat(warnings).singleElement().asString().contains("Spark stream");
  }

  private Source open(String input) throws IOException {
    return FileFormats.open(fileSystems, uri(input), TableOptions.NONE, new SplitReading());
  }

  private URI uri(String input) {
    return FileSystems.child(directory.toUri(), input);
  }

  private void create(String files) throws IOException {
    for (String name : List.of(files.split(" "))) {
      Path file = directory.resolve(name);
      Files.createDirectories(file.getParent());
      Files.writeString(file, "PAR1");
    }
  }
}
