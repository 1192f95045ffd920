package io.evenkeel.matrix.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.generate.GenerateRequest;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A result appears whole or not at all. */
class GraphJobTest {
  private static final double[][] A = {{1, 2}, {3, 4}};
  private static final double[][] SQUARE = {{7, 10}, {15, 22}};

  @TempDir Path directory;
  private Path a;
  private Path c;
  private Driver driver;

  @BeforeEach
  void start() throws IOException {
    a = Npy.write(directory.resolve("a.npy"), A);
    c = directory.resolve("c.npy");
    driver = new Driver(Driver.nativeKernel(), Driver.SMALL, directory);
  }

  @AfterEach
  void stop() {
    driver.close();
  }

  @Test
  void anyNameWorksAndMissingParentsAreMade() throws IOException {
    for (String name : List.of("a b+%25#[1]?:", "x".repeat(251))) {
      Path output = directory.resolve(name).resolve("deeper").resolve(name + ".npy");
      driver.run(Driver.request(Files.copy(a, directory.resolve(name + ".npy")), a, output), 2);
      Npy.assertHolds(output, "<f8", SQUARE);
      assertThat(output.getParent().toFile().list()).containsExactly(name + ".npy");
    }
  }

  @Test
  void aNewMasterRepeatsACommitThatReplacedAnInput() throws IOException {
    MultiplyRequest request = Driver.request(a, a, a);
    Job first = driver.plan(request, 2);
    List<AcceptedResult> journal = driver.runTasks(first);
    first.commit();

    Job second = driver.plan(request, 2);
    second.prepare();
    journal.forEach(second::onAccepted);
    second.commit();
    second.cleanUp();

    Npy.assertHolds(a, "<f8", SQUARE);
    assertThat(directory.toFile().list()).containsExactly("a.npy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"replaced", "cut", "removed"})
  void anInputChangedDuringAnAttemptFailsTheJobAndKeepsTheOldOutput(String how) throws IOException {
    Files.writeString(c, "earlier");
    MultiplyRequest request = Driver.request(a, a, c);
    driver.onProgress(
        (attempt, fraction) -> {
          if (attempt.reports().size() == 1) {
            change(how);
          }
        });
    assertThatThrownBy(() -> driver.run(request, 1))
        .isInstanceOf(JobFailedException.class)
        .hasMessageContaining("a.npy changed");
    assertThat(c).hasContent("earlier");
    assertThat(directory.toFile().list()).isSubsetOf("a.npy", "c.npy");
  }

  @Test
  void anInputChangedBeforeTheCommitFailsIt() throws IOException {
    Job job = driver.plan(Driver.request(a, a, c), 2);
    driver.runTasks(job);
    change("replaced");
    assertThatThrownBy(job::commit).isInstanceOf(JobFailedException.class);
    assertThat(c).doesNotExist();
  }

  @Test
  void aStaleAttemptCannotBringTheDirectoryBack() throws IOException {
    MultiplyRequest request = Driver.request(a, a, c);
    Job job = driver.plan(request, 1);
    job.prepare();
    // As the client does after a kill, with its own idea of the workers.
    driver.plan(request, 9).cleanUp();
    assertThatThrownBy(() -> driver.runPiece(job.firstTasks().get(0)))
        .isInstanceOf(IOException.class);
    assertThat(directory.toFile().list()).containsExactly("a.npy");
  }

  @Test
  void aResultLargerThanTheDiskIsRefusedAtTheStart() {
    GenerateRequest vast =
        new GenerateRequest(
            1 << 22, 1 << 21, ElementType.FLOAT64, 0, new OutputSpec(c.toUri(), false));
    driver.onProgress((attempt, fraction) -> fail("It began to write"));
    assertThatThrownBy(() -> driver.run(vast, 1))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("needs 64.0 TiB");
    assertThat(directory.toFile().list()).containsExactly("a.npy");
  }

  private void change(String how) {
    try {
      switch (how) {
        case "cut" -> Files.write(a, new byte[10]);
        case "removed" -> Files.delete(a);
        default -> {
          Path twin = Npy.write(directory.resolve("twin.npy"), SQUARE);
          Files.setLastModifiedTime(twin, Files.getLastModifiedTime(a));
          Files.move(twin, a, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
