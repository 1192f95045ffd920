package io.evenkeel.matrix.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.npy.NpyFormat;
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
import io.evenkeel.matrix.kernel.SearchKernels;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Named;

/** Runs jobs on one worker with no scheduler, passing all work through JSON as the wire does. */
public final class Driver implements AutoCloseable {
  public static final FileSystems FILES = new FileSystems(new Configuration(false));
  public static final WorkerShape SMALL = new WorkerShape(1, WorkerShape.MIN_MEMORY_BYTES);
  public static final Notices UNHEARD =
      new Notices() {
        @Override
        public void say(String message) {}

        @Override
        public void warn(String message) {}
      };
  private static final ObjectMapper JSON = new ObjectMapper();

  private final WorkerContext worker;
  private final WorkerShape shape;
  private final List<ScriptedAttempt> attempts = new ArrayList<>();
  private ObjDoubleConsumer<ScriptedAttempt> script = (attempt, fraction) -> {};
  private final List<Work> works = new ArrayList<>();
  private UnaryOperator<Work> change = work -> work;
  private long maxUnits = Long.MAX_VALUE;

  public Driver(Kernel kernel, WorkerShape shape, Path scratch) {
    this.worker = worker(kernel, shape, scratch);
    this.shape = shape;
  }

  public static WorkerContext worker(Kernel kernel, WorkerShape shape, Path scratch) {
    WorkerContext worker = new WorkerContext(FILES, shape, scratch, scratch);
    worker.resource(TaskContext.class, owner -> new TaskContext(owner, kernel));
    return worker;
  }

  public static Stream<Named<Kernel>> kernels() {
    return Stream.of(nativeKernel(), fallbackKernel())
        .map(kernel -> Named.of(kernel.info().name(), kernel));
  }

  public static Kernel nativeKernel() {
    return Kernels.load(Path.of("target", "native"));
  }

  /** As a user meets it: the libraries cannot be unpacked. */
  public static Kernel fallbackKernel() {
    return Kernels.load(Path.of("pom.xml", "native"));
  }

  public static Source source(Path file) throws IOException {

    return FileFormats.open(FILES, file.toUri(), TableOptions.NONE, UNHEARD);
  }

  public static DenseFactor factor(Path file) throws IOException {
    return DenseFactor.of(NpyFormat.open(FILES, file.toUri()).directView().orElseThrow());
  }

  public static MultiplyRequest request(Path a, Path b, Path c) throws IOException {
    Source left = source(a);
    Source right = source(b);
    return new MultiplyRequest(
        left,
        right,
        false,
        false,
        left.naturalType() == right.naturalType() ? left.naturalType() : ElementType.FLOAT64,
        new OutputSpec(c.toUri(), true));
  }

  public Driver onProgress(ObjDoubleConsumer<ScriptedAttempt> script) {
    this.script = script;
    return this;
  }

  /** Overrules the planner, so that a small product takes the paths of a vast one. */
  public Driver changing(UnaryOperator<Work> change) {
    this.change = change;
    return this;
  }

  /** Gives every stripe this tiling. */
  public Driver tiled(Tiling tiling) {
    return changing(
        work ->
            work instanceof StripeWork stripe
                ? new StripeWork(tiled(stripe.product(), tiling))
                : work);
  }

  public static TiledProduct tiled(TiledProduct old, Tiling tiling) {
    return new TiledProduct(
        old.a(),
        old.b(),
        old.firstColumn(),
        old.allColumns(),
        old.scaling(),
        tiling,
        old.weights(),
        old.result());
  }

  /** Gives the worker these, in place of those that it would load. */
  public Driver with(SearchKernels kernels) {
    worker.resource(SearchKernels.class, owner -> kernels);
    return this;
  }

  /** Gives no attempt more units than this. */
  public Driver inPiecesOf(long units) {
    maxUnits = units;
    return this;
  }

  public List<ScriptedAttempt> attempts() {
    return attempts;
  }

  /** Those of the last job or graph. */
  public List<Work> works() {
    return works;
  }

  public Job plan(JobRequest request, int workers) throws IOException {
    return JobTypes.plan(
        overWire(request, JobRequest.class), new JobContext("job-1", shape, workers, FILES));
  }

  /** Deletes each working file as early as a master may. */
  public Job run(JobRequest request, int workers) throws IOException {
    Job job = plan(request, workers);
    try {
      runJob(
          job,
          accepted -> {
            List<Task> next = job.onAccepted(accepted);
            job.takeObsoleteFiles().forEach(file -> new File(file).delete());
            return next;
          });
      job.commit();
      return job;
    } finally {
      job.cleanUp();
    }
  }

  public List<AcceptedResult> runTasks(Job job) throws IOException {
    return runJob(job, job::onAccepted);
  }

  /** Takes each task's pieces from its end, so that results do not arrive in order. */
  public List<AcceptedResult> runTasks(
      List<Task> first, Function<AcceptedResult, List<Task>> onAccepted) throws IOException {
    works.clear();
    List<AcceptedResult> results = new ArrayList<>();
    Deque<Task> queue = new ArrayDeque<>(first);
    while (!queue.isEmpty()) {
      Task task = queue.remove();
      long to = task.range().to();
      long from =
          Math.max(task.range().from(), to - Math.min(maxUnits, task.stage().largestPiece()));
      AcceptedResult accepted = runPiece(task.slice(from, to));
      if (accepted.range().to() < to) {
        queue.add(task.slice(accepted.range().to(), to));
      }
      if (task.range().from() < from) {
        queue.add(task.slice(task.range().from(), from));
      }
      results.add(accepted);
      queue.addAll(onAccepted.apply(accepted));
    }
    return results;
  }

  public AcceptedResult runPiece(Task piece) throws IOException {
    ScriptedAttempt attempt =
        new ScriptedAttempt("attempt-" + attempts.size(), piece.range(), script);
    attempts.add(attempt);
    Work work = overWire(change.apply(piece.stage().work()), Work.class);
    works.add(work);
    TaskResult result =
        Json.read(Json.write(JobTypes.run(work, attempt, worker)), TaskResult.class);
    assertThat(attempt.sealed()).isTrue();
    assertThat(attempt.reports()).isSorted().allMatch(fraction -> fraction >= 0 && fraction <= 1);
    return new AcceptedResult(piece.stage().name(), attempt.range(), attempt.id(), result);
  }

  @Override
  public void close() {
    worker.close();
  }

  private List<AcceptedResult> runJob(Job job, Function<AcceptedResult, List<Task>> onAccepted)
      throws IOException {
    job.prepare();
    throwIfRefused(job);
    return runTasks(
        job.firstTasks(),
        accepted -> {
          List<Task> next = onAccepted.apply(accepted);
          throwIfRefused(job);
          return next;
        });
  }

  private static void throwIfRefused(Job job) {
    if (job.refusal().isPresent()) {
      throw new BadInputException(job.refusal().get());
    }
  }

  private static <T> T overWire(T value, Class<T> type) throws IOException {
    T copy = JSON.readValue(JSON.writeValueAsBytes(value), type);
    assertThat(copy).isEqualTo(value);
    return copy;
  }
}
