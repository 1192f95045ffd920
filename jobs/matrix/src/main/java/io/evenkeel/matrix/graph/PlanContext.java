package io.evenkeel.matrix.graph;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.commit.PartFile;
import io.evenkeel.formats.io.PartedFile;
import java.net.URI;
import java.util.IdentityHashMap;
import java.util.List;

/** What operators plan from: the workers, the working directory and one another's outputs. */
public final class PlanContext {
  /** Pieces grow past their usual size to keep a vast matrix to about this many parts. */
  private static final long MAX_PARTS = 2048;

  private static final double MAX_PIECE_SECONDS = 0.4;
  private static final double MIN_PIECE_SECONDS = 0.03;

  private final URI directory;
  private final WorkerShape shape;
  private final int workers;
  private final IdentityHashMap<Operator<?>, OperatorOutput> expected = new IdentityHashMap<>();
  private final IdentityHashMap<Operator<?>, OperatorOutput> finished = new IdentityHashMap<>();

  PlanContext(URI directory, WorkerShape shape, int workers) {
    this.directory = directory;
    this.shape = shape;
    this.workers = Math.max(1, workers);
  }

  /** Where each attempt writes its part, under the attempt's id. */
  public URI directory() {
    return directory;
  }

  public WorkerShape shape() {
    return shape;
  }

  public int workers() {
    return workers;
  }

  /** An operator's output, which is an estimate until it has finished. */
  @SuppressWarnings("unchecked") // Only expect and finish add outputs, each of its operator's type.
  public <T extends OperatorOutput> T outputOf(Operator<T> operator) {
    return (T) requireNonNull(finished.getOrDefault(operator, expected.get(operator)));
  }

  public boolean isFinished(Operator<?> operator) {
    return finished.containsKey(operator);
  }

  /** The file that these attempts wrote between them. */
  public PartedFile fileOf(List<AcceptedResult> results) {
    return new PartedFile(
        directory,
        results.stream()
            .map(done -> new PartFile(done.attemptId(), done.result().bytesWritten()))
            .toList());
  }

  /** Stands in an estimate for a file that is yet to be written. */
  public PartedFile expectedFile(String name, long bytes) {
    return new PartedFile(directory, List.of(new PartFile(name, bytes)));
  }

  /**
   * The task for all of a stage's units, which any worker can take any range of.
   *
   * @param setUpSeconds what each attempt costs beyond the usual
   */
  public List<Task> divisible(
      String name, String type, Work work, long units, double setUpSeconds, double unitSeconds) {
    if (units == 0) {
      return List.of();
    }
    long smallest = Math.max(1, (long) (MIN_PIECE_SECONDS / unitSeconds));
    long usual =
        Math.max(
            (long) (Math.max(MAX_PIECE_SECONDS, 8 * setUpSeconds) / unitSeconds),
            units / MAX_PARTS);
    long largest = Math.max(smallest, Math.min(usual, -Math.floorDiv(-units, workers)));
    Stage stage =
        new Stage(
            name,
            type,
            work,
            StandardCosts.ATTEMPT_SECONDS + setUpSeconds,
            unitSeconds,
            smallest,
            largest,
            true);
    return List.of(new Task(stage, new Range(0, units)));
  }

  /** The task for a stage whose every unit is an attempt of its own. */
  public List<Task> unitByUnit(
      String name, String type, Work work, long units, double unitSeconds) {
    if (units == 0) {
      return List.of();
    }
    double seconds = Math.max(1e-6, unitSeconds);
    Stage stage = new Stage(name, type, work, StandardCosts.ATTEMPT_SECONDS, seconds, 1, 1, true);
    return List.of(new Task(stage, new Range(0, units)));
  }

  <T extends OperatorOutput> void expect(Operator<T> operator, T output) {
    expected.put(operator, output);
  }

  <T extends OperatorOutput> void finish(Operator<T> operator, T output) {
    finished.put(operator, output);
  }
}
