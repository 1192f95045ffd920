package io.evenkeel.matrix.pipeline;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.matrix.cost.StandardWorker;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A job of steps, each planned from the results of those before it: parsing, multiplying, writing.
 * A step says what is to follow it, and that is called when its last result arrives. Working files
 * stay in their parts, so no step does I/O here, and a new master replays them all from the
 * journal.
 */
public final class Pipeline implements Job {
  /** Pieces grow past their usual size to keep a vast matrix to about this many parts. */
  private static final long MOST_PARTS = 2048;

  private static final double LARGEST_PIECE_SECONDS = 0.4;
  private static final double SMALLEST_PIECE_SECONDS = 0.03;

  private static final class Step {
    final Function<Accepted, List<Task>> onAccepted;
    final Runnable then;
    long unitsLeft;

    Step(Function<Accepted, List<Task>> onAccepted, Runnable then) {
      this.onAccepted = onAccepted;
      this.then = then;
    }
  }

  private final PartedOutput output;
  private final List<PinnedFile> inputs;
  private final int workers;
  private final Map<String, Step> stepsByStage = new HashMap<>();
  private final List<Task> fresh = new ArrayList<>();
  private final Map<String, Double> foreseen = new HashMap<>();
  private final Map<String, Long> figures = new LinkedHashMap<>();
  private List<Task> firstTasks = List.of();
  private double begunSeconds;
  private long roomBytes;
  private OptionalLong expectedBytes = OptionalLong.empty();
  private @Nullable String refusal;
  private byte[] header = new byte[0];
  private @Nullable PartedFile body;

  Pipeline(PartedOutput output, List<PinnedFile> inputs, int workers) {
    this.output = output;
    this.inputs = inputs;
    this.workers = Math.max(1, workers);
  }

  @Override
  public List<Task> firstTasks() {
    return firstTasks;
  }

  @Override
  public List<Task> onAccepted(Accepted accepted) {
    Step step = requireNonNull(stepsByStage.get(accepted.stage()));
    return advance(
        () -> {
          step.unitsLeft -= accepted.range().length();
          emit(step, step.onAccepted.apply(accepted));
        });
  }

  @Override
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  @Override
  public double totalUnitSeconds() {
    return begunSeconds + foreseen.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  @Override
  public Map<String, Long> figures() {
    return new LinkedHashMap<>(figures);
  }

  @Override
  public long minResultBytes() {
    return roomBytes;
  }

  @Override
  public void prepare() throws IOException {
    output.prepare(roomBytes);
  }

  @Override
  public void commit() throws IOException {
    PartedFile parts = requireNonNull(body, "The last step has not ended");
    long bytes = header.length + parts.length();
    if (bytes != expectedBytes.orElse(bytes)) {
      throw new IllegalStateException(
          "The accepted parts have "
              + bytes
              + " of the result's "
              + expectedBytes.getAsLong()
              + " bytes");
    }
    output.commit(header, parts, inputs);
  }

  @Override
  public void cleanUp() throws IOException {
    output.cleanUp();
  }

  /** Begins the first steps. */
  Pipeline start(Runnable first) {
    firstTasks = advance(first);
    return this;
  }

  /** Begins a step, whose results may lead to more tasks of its own. */
  void run(List<Task> tasks, Function<Accepted, List<Task>> onAccepted, Runnable then) {
    emit(new Step(onAccepted, then), tasks);
  }

  /** Begins a step of one stage, and passes on its results in the order of their ranges. */
  void collect(List<Task> tasks, Consumer<List<Accepted>> then) {
    NavigableMap<Long, Accepted> results = new TreeMap<>();
    run(
        tasks,
        accepted -> {
          results.put(accepted.range().from(), accepted);
          return List.of();
        },
        () -> then.accept(List.copyOf(results.values())));
  }

  /**
   * The task for all of a stage's units, which any worker can take any range of. {@code
   * setUpSeconds} is what each attempt costs beyond the usual.
   */
  List<Task> divisible(
      String name, String type, Work work, long units, double setUpSeconds, double unitSeconds) {
    if (units == 0) {
      return List.of();
    }
    long smallest = Math.max(1, (long) (SMALLEST_PIECE_SECONDS / unitSeconds));
    long usual =
        Math.max(
            (long) (Math.max(LARGEST_PIECE_SECONDS, 8 * setUpSeconds) / unitSeconds),
            units / MOST_PARTS);
    long largest = Math.max(smallest, Math.min(usual, -Math.floorDiv(-units, workers)));
    Stage stage =
        new Stage(
            name,
            type,
            work,
            StandardWorker.ATTEMPT_SECONDS + setUpSeconds,
            unitSeconds,
            smallest,
            largest,
            true);
    return List.of(new Task(stage, new Range(0, units)));
  }

  /** The task for a stage whose every unit is an attempt of its own. */
  static Task unitByUnit(String name, String type, Work work, long units, double unitSeconds) {
    double seconds = Math.max(1e-6, unitSeconds);
    return new Task(
        new Stage(name, type, work, StandardWorker.ATTEMPT_SECONDS, seconds, 1, 1, true),
        new Range(0, units));
  }

  /** The file that these attempts wrote between them. */
  PartedFile fileOf(List<Accepted> results) {
    return new PartedFile(
        directory(),
        results.stream()
            .map(done -> new PartedFile.Piece(done.attemptId(), done.result().bytesWritten()))
            .toList());
  }

  /** Ends the last step. */
  void finish(byte[] header, PartedFile body) {
    this.header = header;
    this.body = body;
    figures.put("resultBytes", header.length + body.length());
  }

  /** Counts the work of a later step in the job's progress, until this is called again with 0. */
  void foresee(String step, double unitSeconds) {
    foreseen.put(step, unitSeconds);
  }

  double foreseen(String step) {
    return foreseen.getOrDefault(step, 0.0);
  }

  static double unitSeconds(List<Task> tasks) {
    return tasks.stream()
        .mapToDouble(task -> (double) task.range().length() * task.stage().unitSeconds())
        .sum();
  }

  /** Has the commit make sure of a dense result's length, in the format that fixes it. */
  void expect(OutputFormat format, Shape shape) {
    if (format.writesBinary()) {
      expectedBytes =
          OptionalLong.of(
              format.denseHeader(shape).length + shape.entries() * format.type().bytes());
    }
  }

  /** The least space that the result takes. */
  void needRoom(long bytes) {
    roomBytes = bytes;
  }

  void note(String figure, long value) {
    figures.put(figure, value);
  }

  void count(String figure, long more) {
    figures.merge(figure, more, Long::sum);
  }

  URI directory() {
    return output.directory();
  }

  int workers() {
    return workers;
  }

  private List<Task> advance(Runnable change) {
    try {
      if (refusal == null) {
        change.run();
      }
    } catch (BadInputException e) {
      refusal = e.getMessage();
    }
    List<Task> tasks = List.copyOf(fresh);
    fresh.clear();
    return tasks;
  }

  private void emit(Step step, List<Task> tasks) {
    for (Task task : tasks) {
      stepsByStage.put(task.stage().name(), step);
      step.unitsLeft += task.range().length();
    }
    begunSeconds += unitSeconds(tasks);
    fresh.addAll(tasks);
    if (step.unitsLeft == 0) {
      step.then.run();
    }
  }
}
