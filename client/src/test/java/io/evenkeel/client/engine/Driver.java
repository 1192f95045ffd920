package io.evenkeel.client.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.commit.Output;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.npy.NpySource;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.matrix.dense.StripeWork;
import io.evenkeel.matrix.dense.TiledProduct;
import io.evenkeel.matrix.dense.Tiling;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.kernel.Kernels;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.ObjDoubleConsumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;

/** Runs jobs on one worker with no scheduler, passing all work through JSON as the wire does. */
final class Driver implements AutoCloseable {
  static final FileSystems FILES = new FileSystems(new Configuration(false));
  static final WorkerShape SMALL = new WorkerShape(1, WorkerShape.LEAST_MEMORY_BYTES);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final WorkerContext worker;
  private final WorkerShape shape;
  private final List<ScriptedAttempt> attempts = new ArrayList<>();
  private ObjDoubleConsumer<ScriptedAttempt> script = (attempt, fraction) -> {};
  private UnaryOperator<TiledProduct> change = product -> product;
  private long maxUnits = Long.MAX_VALUE;

  Driver(Kernel kernel, WorkerShape shape, Path scratch) {
    this.worker = worker(kernel, shape, scratch);
    this.shape = shape;
  }

  static WorkerContext worker(Kernel kernel, WorkerShape shape, Path scratch) {
    WorkerContext worker = new WorkerContext(FILES, shape, scratch, scratch);
    worker.resource(TaskContext.class, owner -> new TaskContext(owner, kernel));
    return worker;
  }

  static Kernel nativeKernel() {
    return Kernels.load(Path.of("target", "native"));
  }

  /** As a user meets it: the libraries cannot be unpacked. */
  static Kernel fallbackKernel() {
    return Kernels.load(Path.of("pom.xml", "native"));
  }

  static Source source(Path file) throws IOException {
    Notices unheard =
        new Notices() {
          @Override
          public void say(String message) {}

          @Override
          public void warn(String message) {}
        };
    return FileFormats.open(FILES, file.toUri(), TableOptions.NONE, unheard);
  }

  static DenseFactor factor(Path file) throws IOException {
    NpySource source = NpyFormat.open(FILES, file.toUri());
    return DenseFactor.of(source.header().array(source.file()));
  }

  static MultiplyRequest request(Path a, Path b, Path c) throws IOException {
    Source left = source(a);
    Source right = source(b);
    return new MultiplyRequest(
        left,
        right,
        false,
        false,
        left.naturalType() == right.naturalType() ? left.naturalType() : ElementType.FLOAT64,
        new Output(c.toUri(), true));
  }

  Driver onProgress(ObjDoubleConsumer<ScriptedAttempt> script) {
    this.script = script;
    return this;
  }

  /** Overrules the planner, so that a small product takes the paths of a vast one. */
  Driver tiled(Tiling tiling) {
    change =
        old ->
            new TiledProduct(old.a(), old.b(), old.scaling(), tiling, old.shares(), old.result());
    return this;
  }

  /** Gives no attempt more units than this. */
  Driver inPiecesOf(long units) {
    maxUnits = units;
    return this;
  }

  List<ScriptedAttempt> attempts() {
    return attempts;
  }

  Job plan(JobRequest request, int workers) throws IOException {
    return JobTypes.plan(
        overWire(request, JobRequest.class), new JobContext("job-1", shape, workers, FILES));
  }

  void run(JobRequest request, int workers) throws IOException {
    Job job = plan(request, workers);
    try {
      runTasks(job);
      job.commit();
    } finally {
      job.cleanUp();
    }
  }

  /** Takes each task's pieces from its end, so that results do not arrive in order. */
  List<Accepted> runTasks(Job job) throws IOException {
    job.prepare();
    List<Accepted> results = new ArrayList<>();
    Deque<Task> queue = new ArrayDeque<>(job.firstTasks());
    while (!queue.isEmpty() && job.refusal().isEmpty()) {
      Task task = queue.remove();
      long to = task.range().to();
      long from =
          Math.max(task.range().from(), to - Math.min(maxUnits, task.stage().largestPiece()));
      Accepted accepted = runPiece(task.part(from, to));
      if (accepted.range().to() < to) {
        queue.add(task.part(accepted.range().to(), to));
      }
      if (task.range().from() < from) {
        queue.add(task.part(task.range().from(), from));
      }
      results.add(accepted);
      queue.addAll(job.onAccepted(accepted));
    }
    if (job.refusal().isPresent()) {
      throw new BadInputException(job.refusal().get());
    }
    return results;
  }

  Accepted runPiece(Task piece) throws IOException {
    ScriptedAttempt attempt =
        new ScriptedAttempt("attempt-" + attempts.size(), piece.range(), script);
    attempts.add(attempt);
    TaskResult result =
        JobTypes.run(overWire(changed(piece.stage().work()), Work.class), attempt, worker);
    assertThat(attempt.sealed()).isTrue();
    assertThat(attempt.reports()).isSorted().allMatch(fraction -> fraction >= 0 && fraction <= 1);
    return new Accepted(piece.stage().name(), attempt.range(), attempt.id(), result);
  }

  @Override
  public void close() {
    worker.close();
  }

  private Work changed(Work work) {
    return work instanceof StripeWork stripe
        ? new StripeWork(change.apply(stripe.product()))
        : work;
  }

  private static <T> T overWire(T value, Class<T> type) throws IOException {
    T copy = JSON.readValue(JSON.writeValueAsBytes(value), type);
    assertThat(copy).isEqualTo(value);
    return copy;
  }
}
