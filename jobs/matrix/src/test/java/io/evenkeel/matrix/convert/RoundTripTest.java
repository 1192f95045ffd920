package io.evenkeel.matrix.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.testing.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every format that is written reads back, and is refused once it is cut or damaged. */
class RoundTripTest {
  private static final int TRIALS = 3;

  private final Random random = new Random(1);
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"m.npy", "m.npy.gz", "m.mtx", "m.tsv.gz", "m.parquet"})
  void anyBitsComeBack(String name) throws IOException {
    for (int trial = 0; trial < TRIALS; trial++) {
      Path original = randomMatrix();

      assertThat(convert(convert(original, name), "back.npy")).hasSameBinaryContentAs(original);
    }
  }

  /** Plain text has no end mark, so a cut within its last number cannot be noticed. */
  @ParameterizedTest
  @ValueSource(strings = {"m.npy", "m.npy.gz", "m.mtx.gz", "m.parquet"})
  void aFileThatIsCutIsRefusedByName(String name) throws IOException {
    Path file = convert(randomMatrix(), name);
    byte[] whole = Files.readAllBytes(file);
    for (int length : random.ints(TRIALS, 0, whole.length).toArray()) {
      Files.write(file, Arrays.copyOf(whole, length));

      assertThatThrownBy(() -> convert(file, "back.npy"), "cut to %d bytes", length)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining(name);
      assertThat(directory.resolve("back.npy")).doesNotExist();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"m.npy.gz", "m.mtx.gz", "m.csv.gz"})
  void aChangedByteUnderAChecksumIsHarmlessOrRefused(String name) throws IOException {
    Path original = randomMatrix();
    Path file = convert(original, name);
    byte[] whole = Files.readAllBytes(file);
    for (int at : random.ints(TRIALS, 0, whole.length).toArray()) {
      byte[] damaged = whole.clone();
      damaged[at] ^= (byte) (1 + random.nextInt(255));
      try {
        assertThat(convert(Files.write(file, damaged), "back.npy"))
            .as("byte %d", at)
            .hasSameBinaryContentAs(original);
      } catch (BadInputException e) {
        assertThat(e).hasMessageContaining(name);
      }
    }
  }

  private Path randomMatrix() throws IOException {
    int columns = 1 + random.nextInt(9);
    String text =
        Stream.generate(() -> randomRow(columns))
            .limit(1 + random.nextInt(30))
            .collect(Collectors.joining());
    return convert(Files.writeString(directory.resolve("original.csv"), text), "original.npy");
  }

  private String randomRow(int columns) {
    return random
        .longs(columns)
        .mapToObj(bits -> Double.toString(Double.longBitsToDouble(bits)))
        .collect(Collectors.joining(",", "", "\n"));
  }

  private Path convert(Path in, String name) throws IOException {
    Path out = directory.resolve(name);
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      driver.run(
          new ConvertRequest(
              Driver.source(in), ElementType.FLOAT64, new OutputSpec(out.toUri(), true)),
          2);
    }
    return out;
  }
}
