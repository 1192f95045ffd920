package io.evenkeel.matrix.load;

import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Merges sorted runs of entries into a sparse matrix. */
record MergeOperator(
    Operator<ParsedInput> runs, String name, Source source, boolean transposed, ElementType type)
    implements Operator<MatrixHandle> {
  private static final double ENTRY_SECONDS = 4e-8;
  private static final long USUAL_BAND_ENTRIES = 1 << 22;
  private static final long MAX_BANDS = 2048;

  @Override
  public List<Operator<?>> inputs() {
    return List.of(runs);
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    Shape shape = shape(context);
    long entries = source.contents().expectedEntries();
    return Estimate.formatting(
        MatrixHandle.Sparse.evenlyFilled(shape, entries, type, context.directory())
            .withIds(
                transposed
                    ? context.outputOf(runs).ids().transposed()
                    : context.outputOf(runs).ids()),
        (double) source.contents().storedEntries() * ENTRY_SECONDS);
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    ParsedInput parsed = context.outputOf(runs);
    Shape shape = shape(context);
    List<MergeWork.Part> stored = new ArrayList<>();
    IntStream.Builder sample = IntStream.builder();
    int firstRow = 0;
    for (ParseResult report : parsed.reports()) {
      long offset = transposed ? SortedRuns.key(0, firstRow) : SortedRuns.key(firstRow, 0);
      report.sampledRows().forEach(row -> sample.add(SortedRuns.row(offset) + row));
      stored.add(new MergeWork.Part(report.sparseEntries(), offset));
      // Where the rows were not known, each attempt counted its own from 0.
      firstRow += source.rowsAreKnown() ? 0 : (int) report.records();
    }
    stored.removeIf(part -> part.entries() == 0);
    long total = stored.stream().mapToLong(MergeWork.Part::entries).sum();
    List<Long> bands =
        bands(sample.build().sorted().toArray(), total, shape.rows(), context.workers());
    int count = bands.size() - 1;
    Work work = new MergeWork(parsed.file(), stored, bands, type, context.directory());
    double seconds = (double) (total + shape.rows() / 4) * ENTRY_SECONDS;
    return new Plan<>(
        context.unitByUnit("merge-" + name, "merge", work, count, seconds / count),
        results -> {
          List<SparsePart> parts =
              results.stream()
                  .map(done -> done.result().detail(SparsePart.KEY).orElseThrow())
                  .toList();
          return new MatrixHandle.Sparse(
              new SparseMatrix(shape.rows(), shape.columns(), type, context.directory(), parts),
              transposed ? parsed.ids().transposed() : parsed.ids());
        });
  }

  private Shape shape(PlanContext context) {
    Shape stored = context.outputOf(runs).shape();
    return transposed ? stored.transposed() : stored;
  }

  /** Cuts the rows where the sample says that equal numbers of entries lie between. */
  private static List<Long> bands(int[] sample, long entries, long rows, int workers) {
    long wanted = Math.max(2L * workers, entries / USUAL_BAND_ENTRIES);
    long count = Math.max(1, Math.min(Math.min(wanted, MAX_BANDS), sample.length / 2));
    List<Long> bands = new ArrayList<>(List.of(0L));
    long top = 0;
    for (long band = 1; band <= count; band++) {
      long bottom = band == count ? rows : sample[(int) (sample.length * band / count)];
      while (top < bottom) {
        top = Math.min(bottom, top + SparsePart.MAX_ROWS);
        bands.add(top);
      }
    }
    return bands;
  }
}
