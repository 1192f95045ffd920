package io.evenkeel.matrix.toy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs read and write a format that only this test's services file names. */
class ToyFormatTest implements Notices {
  private static final FileSystems FILES = new FileSystems(new Configuration(false));
  private static final WorkerShape SHAPE = new WorkerShape(1, 1L << 30);
  private static final ElementType TYPE = ElementType.FLOAT64;
  private static final String TABLE = "1.0,2.0\n3.0,4.0\n5.0,6.0\n";
  private static final String SPARSE = "toy columns=2\n1:2\n0:3\n1:4\n";

  @TempDir Path directory;

  @Test
  void convertsBothWays() throws IOException {
    Path toy = convert(write("in.csv", TABLE), "out.toy");

    assertThat(open(toy).shape()).isEqualTo(Shape.of(3, 2));
    assertThat(convert(toy, "out.csv")).hasContent(TABLE);
  }

  @Test
  void multipliesFromAndToIt() throws IOException {
    Source a = open(convert(write("in.csv", TABLE), "a.toy"));
    run(new MultiplyRequest(a, a, true, false, TYPE, output("c.toy")));

    assertThat(convert(directory.resolve("c.toy"), "c.csv")).hasContent("35.0,44.0\n44.0,56.0\n");
  }

  @Test
  void numbersSparseRowsThatWereNotCountedBeforeReading() throws IOException {
    Path sparse = write("sparse.toy", SPARSE);
    run(
        new MultiplyRequest(
            open(sparse), open(write("b.csv", TABLE)), true, false, TYPE, output("c.csv")));

    assertThat(convert(convert(sparse, "dense.toy"), "out.csv"))
        .hasContent("0.0,2.0\n3.0,0.0\n0.0,4.0\n");
    assertThat(directory.resolve("c.csv")).hasContent("9.0,12.0\n22.0,28.0\n");
  }

  @Test
  void namesThePlaceOfAFault() {
    assertThatThrownBy(() -> convert(write("bad.toy", SPARSE + "1\n"), "out.csv"))
        .hasMessageEndingWith("bad.toy, line 5, column 2: the entry has no value.");
  }

  @Override
  public void say(String message) {}

  @Override
  public void warn(String message) {}

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private Source open(Path file) throws IOException {
    return FileFormats.open(FILES, file.toUri(), TableOptions.NONE, this);
  }

  private OutputSpec output(String name) {
    return new OutputSpec(directory.resolve(name).toUri(), false);
  }

  private Path convert(Path input, String name) throws IOException {
    run(new ConvertRequest(open(input), TYPE, output(name)));
    return directory.resolve(name);
  }

  /** Gives each unit an attempt of its own, and passes the request and all work through JSON. */
  private void run(JobRequest request) throws IOException {
    Job job =
        JobTypes.plan(overWire(request, JobRequest.class), new JobContext("job", SHAPE, 2, FILES));
    job.prepare();
    try (WorkerContext worker =
        new WorkerContext(FILES, SHAPE, directory, Path.of("target", "native"))) {
      Deque<Task> tasks = new ArrayDeque<>(job.firstTasks());
      while (!tasks.isEmpty()) {
        Task task = tasks.remove();
        Work work = overWire(task.stage().work(), Work.class);
        for (long unit = task.range().from(); unit < task.range().to(); unit++) {
          Attempt attempt =
              new Attempt(task.stage().name() + "-" + unit, new Range(unit, unit + 1));
          TaskResult result = JobTypes.run(work, attempt, worker);
          tasks.addAll(
              job.onAccepted(
                  new AcceptedResult(task.stage().name(), attempt.range(), attempt.id(), result)));
        }
      }
    }
    if (job.refusal().isPresent()) {
      throw new BadInputException(job.refusal().get());
    }
    job.commit();
    job.cleanUp();
  }

  private static <T> T overWire(T value, Class<T> type) throws IOException {
    ObjectMapper json = new ObjectMapper();
    return json.readValue(json.writeValueAsBytes(value), type);
  }

  private record Attempt(String id, Range range) implements RunningAttempt {
    @Override
    public void progress(double fraction) {}

    @Override
    public Range seal() {
      return range;
    }

    @Override
    public void enter(Phase phase) {}
  }
}
