package io.evenkeel.matrix.generate;

import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.matrix.cost.StandardWorker;
import io.evenkeel.matrix.request.GenerateRequest;
import io.evenkeel.matrix.work.GenerateWork;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a random matrix. */
public final class GenerateJob implements Job {
  private static final double ENTRY_SECONDS = 1.5e-9;
  private static final long SMALLEST_PIECE_BYTES = 1 << 20;
  private static final long LARGEST_PIECE_BYTES = 256 << 20;

  /** Pieces grow past their usual size to keep a vast matrix to about this many parts. */
  private static final long MOST_PARTS = 4096;

  private final GenerateRequest request;
  private final DenseOutput output;
  private final long entries;
  private final Stage stage;

  public GenerateJob(GenerateRequest request, int workers, DenseOutput output) {
    this.request = request;
    this.output = output;
    this.entries = request.resultShape().entries();
    int size = request.type().bytes();
    long share = Math.max(1, -Math.floorDiv(-entries, Math.max(1, workers)));
    long largest = Math.min(share, Math.max(LARGEST_PIECE_BYTES / size, entries / MOST_PARTS));
    this.stage =
        new Stage(
            "generate",
            "generate",
            new GenerateWork(request.seed(), output.result()),
            StandardWorker.ATTEMPT_SECONDS,
            ENTRY_SECONDS + StandardWorker.writeSeconds(request.output().path(), size),
            Math.max(1, Math.min(largest / 2, SMALLEST_PIECE_BYTES / size)),
            largest,
            true);
  }

  @Override
  public List<Task> firstTasks() {
    return entries == 0 ? List.of() : List.of(new Task(stage, new Range(0, entries)));
  }

  @Override
  public List<Task> onAccepted(Accepted accepted) {
    output.add(accepted, 1);
    return List.of();
  }

  @Override
  public double totalUnitSeconds() {
    return entries * stage.unitSeconds();
  }

  @Override
  public Map<String, Long> figures() {
    Map<String, Long> figures = new LinkedHashMap<>();
    figures.put("rows", request.rows());
    figures.put("columns", request.columns());
    figures.put("resultBytes", output.result().bytes());
    return figures;
  }

  @Override
  public long minResultBytes() {
    return output.result().bytes();
  }

  @Override
  public void prepare() throws IOException {
    output.prepare();
  }

  @Override
  public void commit() throws IOException {
    output.commit(List.of());
  }

  @Override
  public void cleanUp() throws IOException {
    output.cleanUp();
  }
}
