package io.evenkeel.matrix.join;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.shuffle.EntryRuns;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Merges sorted runs of keys, the right list's and then any left list's, into runs of matches. */
record IdMatchOperator(Operator<IdSortOperator.Runs> sorted, IdMatchWork.Mode mode, String name)
    implements Operator<IdMatchOperator.Matches> {
  private static final long USUAL_RANGE_IDS = 1 << 21;

  /** Each range reads the index of every run, so their number is kept down. */
  private static final long MAX_RANGES = 512;

  record Matches(EntryRuns runs, Overlap overlap) implements OperatorOutput {
    @Override
    public Stream<String> workingFiles() {
      return runs.workingFiles();
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(sorted);
  }

  @Override
  public Estimate<Matches> estimate(PlanContext context) {
    IdSortOperator.Runs runs = context.outputOf(sorted);
    RowIds distinct =
        RowIds.numbers(
            column(runs), runs.lists().stream().mapToLong(RowIds::count).max().orElseThrow());
    Shape shape = shape(runs, distinct);
    return Estimate.formatting(
        new Matches(
            EntryRuns.expected(context, name, shape, shape.rows(), ids(distinct)), Overlap.NONE),
        (double) runs.count() * IdSortOperator.ID_SECONDS);
  }

  @Override
  public Plan<Matches> plan(PlanContext context) {
    IdSortOperator.Runs runs = context.outputOf(sorted);
    List<String> bounds = bounds(runs, context.workers());
    Work work =
        new IdMatchWork(
            mode,
            runs.keys(),
            runs.file(),
            runs.runs(),
            bounds,
            (int) runs.lists().get(0).count(),
            context.directory());
    double seconds = (double) runs.count() * IdSortOperator.ID_SECONDS / bounds.size();
    return new Plan<>(
        context.unitByUnit(
            "match-" + name, "match", work, runs.count() == 0 ? 0 : bounds.size(), seconds),
        IdMatchOperator::refuseOveruse,
        results -> matches(runs, results, context));
  }

  private Matches matches(
      IdSortOperator.Runs runs, List<AcceptedResult> results, PlanContext context) {
    List<EntryRuns.AttemptRuns> parts = new ArrayList<>();
    List<IdWriter.WrittenIds> idParts = new ArrayList<>();
    Overlap overlap = Overlap.NONE;
    int idsBefore = 0;
    for (AcceptedResult done : results) {
      IdMatchWork.Result result = resultOf(done);
      parts.add(new EntryRuns.AttemptRuns(result.matches(), 0, idsBefore));
      idParts.add(result.distinctIds());
      idsBefore += (int) result.distinctIds().count();
      overlap = overlap.plus(result.overlap());
    }
    RowIds distinct = RowIds.join(column(runs), context.directory(), idParts);
    return new Matches(
        EntryRuns.of(context.fileOf(results), shape(runs, distinct), parts, ids(distinct)),
        overlap);
  }

  private Shape shape(IdSortOperator.Runs runs, RowIds distinct) {
    long right = runs.lists().get(0).count();
    return mode == IdMatchWork.Mode.DISTINCT
        ? Shape.of(runs.count(), distinct.count())
        : Shape.of(runs.count() - right, right);
  }

  private MatrixHandle.Ids ids(RowIds distinct) {
    return mode == IdMatchWork.Mode.DISTINCT
        ? new MatrixHandle.Ids(null, distinct)
        : MatrixHandle.Ids.NONE;
  }

  private static IdColumnSpec column(IdSortOperator.Runs runs) {
    return new IdColumnSpec(runs.lists().get(0).column().name(), runs.keys().type());
  }

  /** Cuts the keys where the sample says that equal numbers of ids lie between. */
  private static List<String> bounds(IdSortOperator.Runs runs, int workers) {
    List<String> sample = runs.sample();
    long wanted = Math.min(MAX_RANGES, Math.max(2L * workers, runs.count() / USUAL_RANGE_IDS));
    long count = Math.max(1, Math.min(wanted, sample.size() / 2));
    return LongStream.range(0, count)
        .mapToObj(range -> range == 0 ? "" : sample.get((int) (sample.size() * range / count)))
        .distinct()
        .toList();
  }

  private static void refuseOveruse(AcceptedResult done) {
    String id = resultOf(done).overused();
    if (id != null) {
      throw new BadInputException(
          "The id '%s' names more than %s rows, which is too many to match. Choose a column that tells the rows apart, with --id-column."
              .formatted(id, Quantities.number(IdMatchRunner.MAX_MATCHES)));
    }
  }

  private static IdMatchWork.Result resultOf(AcceptedResult done) {
    return done.result().detail(IdMatchWork.Result.KEY).orElseThrow();
  }
}
