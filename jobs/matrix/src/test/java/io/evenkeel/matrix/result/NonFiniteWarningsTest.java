package io.evenkeel.matrix.result;

import static io.evenkeel.formats.matrix.ElementType.FLOAT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import io.evenkeel.matrix.testing.TableJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A number never becomes infinite or NaN without a word to the user. */
class NonFiniteWarningsTest {
  private static final String SPARSE = "%%MatrixMarket matrix coordinate real general / 2 2 2 / ";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"1,1e39 / -1e300,2", SPARSE + "1 2 1e39 / 2 1 -1e300"})
  void parsingIntoFloat32WarnsOfNumbersThatAreTooLarge(String table) throws IOException {
    assertThat(jobs().convert(table).warnings()).isEmpty();
    assertThat(jobs().in(FLOAT32).convert(table).warnings())
        .singleElement()
        .asString()
        .contains("as large as 1.0E300", "--dtype float64");
  }

  @Test
  void convertingKeepsQuietAboutValuesThatFloat32Holds() throws IOException {
    assertThat(jobs().in(FLOAT32).convert("inf,3.4028235e38 / nan,1").warnings()).isEmpty();
    assertThat(jobs().in(FLOAT32).writing(".mtx").convert(SPARSE + "1 2 nan / 2 1 inf").warnings())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.npy", "out.csv", "out.parquet"})
  void convertingAnArrayWarnsToo(String output) throws IOException {
    ConvertRequest request =
        new ConvertRequest(
            Driver.source(Npy.write(directory.resolve("a.npy"), new double[][] {{1, 1e39}})),
            FLOAT32,
            new OutputSpec(directory.resolve(output).toUri(), false));

    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      assertThat(driver.run(request, 2).warnings()).singleElement().asString().contains("1.0E39");
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOAT32,1e30", "FLOAT64,1e200"})
  void aProductWarnsOfOneEntryThatOverflowsWhereverItIs(ElementType type, String large)
      throws IOException {
    for (int entry = 0; entry < 9; entry++) {
      List<String> a = Arrays.asList("1.5", "1.5", "1.5");
      List<String> b = Arrays.asList("-2.5", "-2.5", "-2.5");
      a.set(entry / 3, large);
      b.set(entry % 3, large);

      assertThat(jobs().in(type).multiply(String.join(" / ", a), String.join(",", b)).warnings())
          .singleElement()
          .asString()
          .contains("in 1 of its 9 entries", "too large for " + type);
    }
  }

  @Test
  void aListOfEntriesOrOfMatchesWarnsLikewise() throws IOException {
    String sparse = SPARSE + "1 1 nan / 2 2 3";

    assertThat(jobs().writing(".mtx").multiply(sparse, sparse).warnings())
        .singleElement()
        .asString()
        .contains("NaN or an infinity in 1 of its 2 entries");
    assertThat(jobs().in(FLOAT32).nearest("1e30,1.5", "1e30,1.5 / 1.5,1.5", 2, null).warnings())
        .singleElement()
        .asString()
        .contains("NaN or an infinity in 1 of its 2 entries");
  }

  private TableJobs jobs() {
    return new TableJobs(directory);
  }
}
