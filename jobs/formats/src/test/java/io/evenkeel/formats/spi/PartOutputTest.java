package io.evenkeel.formats.spi;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartOutputTest {
  @TempDir Path directory;

  @Test
  void numbersWithFewDecimalsAndTheirNeighboursGetTheShortestDigits() throws IOException {
    List<Double> values = new ArrayList<>();
    Random random = new Random(1);
    List<Double> decimals =
        new ArrayList<>(List.of(0.0, 1e-3, 0.000999, 1e-6, 0.1, 1.0, 9_999_999.99999999, 1e7));
    for (int i = 0; i < 5000; i++) {
      decimals.add(
          random.nextLong((long) Math.pow(10, random.nextInt(1, 16)))
              / Math.pow(10, random.nextInt(11)));
    }
    for (double decimal : decimals) {
      values.addAll(List.of(decimal, -decimal, Math.nextUp(decimal), Math.nextDown(decimal)));
    }
    Path file = directory.resolve("numbers");

    try (PartOutput out =
        new PartOutput(
            new FileSystems(new Configuration(false)), file.toUri(), ElementType.FLOAT64, false)) {
      for (double value : values) {
        out.number(value);
        out.character('\n');
      }
      out.finish();
    }

    assertThat(Files.readAllLines(file))
        .isEqualTo(values.stream().map(value -> NumberOutput.toString(value, true)).toList());
  }

  @Test
  void indicesOfEveryLengthArePrintedPlainly() throws IOException {
    List<Long> indices = new ArrayList<>(List.of(99_999_999L, 100_000_000L, Long.MAX_VALUE));
    for (long group = 0; group < 10_000; group++) {
      indices.addAll(List.of(group, group * 10_000, group * 10_001, group * 1_000_003));
    }
    Path file = directory.resolve("indices");

    try (PartOutput out = new PartOutput(new FileSystems(new Configuration(false)), file.toUri())) {
      for (long index : indices) {
        out.index(index);
        out.character('\n');
      }
      out.finish();
    }

    assertThat(Files.readAllLines(file)).isEqualTo(indices.stream().map(String::valueOf).toList());
  }
}
