package io.evenkeel.formats.unsupported;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.SplitReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnsupportedFormatsTest {
  private final SplitReading reading = new SplitReading();
  @TempDir Path directory;

  @Test
  void refusesEachByNameWithARemedy() {
    Map.of("ORC\1\2\3ORC\27", "an ORC file", "Obj\1\4", "an Avro file", "SEQ\6\1", "a SequenceFile")
        .forEach(
            (bytes, name) ->
                assertThatThrownBy(() -> read(bytes))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("000000_0 is " + name, "Write it as Parquet"));
  }

  @Test
  void readsATableWhoseHeaderBeginsLikeOrc() throws IOException {
    read("ORCID,x\n1,2\n");

    assertThat(reading.values).containsExactly(1.0, 2.0);
  }

  private void read(String bytes) throws IOException {
    reading.read(Files.writeString(directory.resolve("000000_0"), bytes));
  }
}
