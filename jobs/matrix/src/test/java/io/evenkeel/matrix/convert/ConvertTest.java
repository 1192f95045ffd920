package io.evenkeel.matrix.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.json.Json;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.testing.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Conversions in pieces of every size. */
class ConvertTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\ufeffTitle\r\n,a,\"b\nc\"\r\n0,1,\"-2\"\r\n\r\n1,3.5,0\r2,0,6e0\n\n",
        "%%MatrixMarket matrix coordinate real general\r\n"
            + "%\r\n"
            + "3 2 5\r\n"
            + "3 2 2\r\n\n"
            + "1 2 -2\n"
            + "2 1 3.5\r"
            + "1 1 1\n"
            + "3 2 4",
        "%%MatrixMarket matrix array real general\n3 2\n1\n3.5\n\n0\r\n-2\n0\n6\n"
      })
  void aTextSplitAtEveryByteIsTheSameMatrix(String text) throws IOException {
    Path input = Files.writeString(file("in.txt"), text);
    for (int bytes = 1; bytes <= Files.size(input); bytes++) {
      inPieces(input, bytes);
      assertThat(file("out.csv"))
          .as("in pieces of %d", bytes)
          .hasContent("1.0,-2.0\n3.5,0.0\n0.0,6.0\n");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void aSymmetricArrayIsTheSameInPiecesOfAnySize(int units) throws IOException {
    String text = "%%MatrixMarket matrix array real skew-symmetric\n4 4\n1\n2\n3\n4\n5\n6\n";
    inPieces(Files.writeString(file("in.mtx"), text), units);
    assertThat(file("out.csv"))
        .hasContent("0.0,-1.0,-2.0,-3.0\n1.0,0.0,-4.0,-5.0\n2.0,4.0,0.0,-6.0\n3.0,5.0,6.0,0.0\n");
  }

  /** The driver runs the last piece first. */
  @ParameterizedTest
  @ValueSource(ints = {37, 500, 10_000})
  void namesTheFirstFaultWhicheverPieceEndsFirst(int bytes) throws IOException {
    String good = "1,2\r\n\n".repeat(300);
    Path input = Files.writeString(file("in.csv"), "a,b\n" + good + "1,x\n" + good + "y,2\n");
    assertThatThrownBy(() -> inPieces(input, bytes))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("in.csv, line 602, column 2: 'x'");
    assertThat(directory.toFile().list()).containsExactly("in.csv");
  }

  @Test
  void aNewMasterGoesOnFromAnyResult() throws IOException {
    String text = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 3\n1 1 5\n";
    JobRequest request = request(Files.writeString(file("in.mtx"), text));
    try (Driver driver = driver(20)) {
      Job first = driver.plan(request, 2);
      List<AcceptedResult> results = driver.runTasks(first);
      Job second = driver.plan(request, 2);
      List<Task> tasks = new ArrayList<>(second.firstTasks());
      for (AcceptedResult result : results) {
        assertThat(tasks)
            .anyMatch(
                task ->
                    task.stage().name().equals(result.stage())
                        && task.range().contains(result.range()));
        tasks.addAll(second.onAccepted(Json.read(Json.write(result), AcceptedResult.class)));
      }
      first.commit();
      second.commit();
    }
    assertThat(file("out.csv")).hasContent("5.0,3.0\n3.0,0.0\n");
  }

  @Test
  void failsIfTheTextChangesMeanwhile() throws IOException {
    Path input = Files.writeString(file("in.csv"), "1,2\n");
    JobRequest request = request(input);
    Files.writeString(input, "1,2\n3,4\n");
    try (Driver driver = driver(100)) {
      assertThatThrownBy(() -> driver.run(request, 1)).hasMessageContaining("changed while");
    }
  }

  private void inPieces(Path input, long units) throws IOException {
    try (Driver driver = driver(units)) {
      driver.run(request(input), 2);
    }
  }

  private Driver driver(long units) {
    return new Driver(Driver.nativeKernel(), Driver.SMALL, directory).inPiecesOf(units);
  }

  private JobRequest request(Path input) throws IOException {
    return new ConvertRequest(
        Driver.source(input), ElementType.FLOAT64, new OutputSpec(file("out.csv").toUri(), true));
  }

  private Path file(String name) {
    return directory.resolve(name);
  }
}
