package io.evenkeel.matrix.shuffle;

import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Merges sorted runs of entries into a sparse matrix. */
public record MergeEntriesOperator(Operator<EntryRuns> runs, String name, ElementType type)
    implements Operator<MatrixHandle> {
  public static final TaskType<MergeEntriesWork> TASK_TYPE =
      new TaskType<>(
          "merge",
          MergeEntriesWork.class,
          (work, attempt, worker) ->
              new MergeEntriesRunner(worker.fileSystems(), work).run(attempt));

  private static final double ENTRY_SECONDS = 4e-8;
  private static final long USUAL_BAND_ENTRIES = 1 << 22;
  private static final long MAX_BANDS = 2048;

  @Override
  public List<Operator<?>> inputs() {
    return List.of(runs);
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    EntryRuns sorted = context.outputOf(runs);
    return Estimate.formatting(
        MatrixHandle.Sparse.evenlyFilled(
                sorted.shape(), sorted.entries(), type, context.directory())
            .withIds(sorted.ids()),
        (double) sorted.entries() * ENTRY_SECONDS);
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    EntryRuns sorted = context.outputOf(runs);
    Shape shape = sorted.shape();
    List<MergeEntriesWork.MergeInput> stored = new ArrayList<>();
    IntStream.Builder sample = IntStream.builder();
    for (EntryRuns.AttemptRuns part : sorted.parts()) {
      part.written().sampledRows().forEach(row -> sample.add(part.firstRow() + row));
      if (part.written().entries() > 0) {
        stored.add(
            new MergeEntriesWork.MergeInput(
                part.written().entries(), part.firstRow(), part.firstColumn()));
      }
    }
    long total = sorted.entries();
    List<Long> bands =
        bands(sample.build().sorted().toArray(), total, shape.rows(), context.workers());
    int count = bands.size() - 1;
    Work work = new MergeEntriesWork(sorted.file(), stored, bands, type, context.directory());
    double seconds = (double) total * ENTRY_SECONDS;
    return new Plan<>(
        context.unitByUnit("merge-" + name, "merge", work, count, seconds / count),
        results -> {
          List<SparsePart> parts =
              results.stream()
                  .flatMap(
                      done -> done.result().detail(MergedParts.KEY).orElseThrow().parts().stream())
                  .toList();
          return new MatrixHandle.Sparse(
              new SparseMatrix(shape.rows(), shape.columns(), type, context.directory(), parts),
              sorted.ids());
        });
  }

  /** Cuts the rows where the sample says that equal numbers of entries lie between. */
  private static List<Long> bands(int[] sample, long entries, long rows, int workers) {
    long wanted = Math.max(2L * workers, entries / USUAL_BAND_ENTRIES);
    long count = Math.max(1, Math.min(Math.min(wanted, MAX_BANDS), sample.length / 2));
    List<Long> bands = new ArrayList<>(List.of(0L));
    long top = 0;
    for (long band = 1; band <= count; band++) {
      long bottom = band == count ? rows : sample[(int) (sample.length * band / count)];
      if (top < bottom) {
        top = bottom;
        bands.add(top);
      }
    }
    return bands;
  }
}
