package io.evenkeel.matrix.load;

import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.work.FormatWork;
import io.evenkeel.matrix.work.Parsed;
import java.util.ArrayList;
import java.util.List;

/** Merges sorted runs of entries into a sparse matrix. */
record MergeOperator(
    Operator<ParsedText> runs, String name, MarketHeader header, Shape shape, ElementType type)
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
    long entries = header.entries() * (header.symmetry() == MarketHeader.Symmetry.GENERAL ? 1 : 2);
    return Estimate.formatting(
        MatrixHandle.Sparse.evenlyFilled(shape, entries, type, context.directory()),
        (double) header.entries() * ENTRY_SECONDS);
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    ParsedText parsed = context.outputOf(runs);
    List<Long> entries =
        parsed.reports().stream().map(Parsed::sparseEntries).filter(n -> n > 0).toList();
    long total = entries.stream().mapToLong(Long::longValue).sum();
    List<Long> bands = bands(parsed.reports(), total, shape.rows(), context.workers());
    int count = bands.size() - 1;
    Work work = new FormatWork.Merge(parsed.file(), entries, bands, type, context.directory());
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
              parsed.ids());
        });
  }

  /** Cuts the rows where the sample says that equal numbers of entries lie between. */
  private static List<Long> bands(List<Parsed> reports, long entries, long rows, int workers) {
    int[] sample =
        reports.stream()
            .flatMap(report -> report.sampledRows().stream())
            .mapToInt(Integer::intValue)
            .sorted()
            .toArray();
    long wanted = Math.max(2L * workers, entries / USUAL_BAND_ENTRIES);
    long count = Math.max(1, Math.min(Math.min(wanted, MAX_BANDS), sample.length / 2));
    List<Long> bands = new ArrayList<>(List.of(0L));
    long top = 0;
    for (long band = 1; band <= count; band++) {
      long bottom = band == count ? rows : sample[(int) (sample.length * band / count)];
      while (top < bottom) {
        top = Math.min(bottom, top + SparsePart.MOST_ROWS);
        bands.add(top);
      }
    }
    return bands;
  }
}
