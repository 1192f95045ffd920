package io.evenkeel.matrix.load;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.join.IdMatches;
import io.evenkeel.matrix.shuffle.EntryRuns;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes a parsed table of entries to sorted runs, in the rows and columns that its ids match. */
record RenumberOperator(
    Operator<ParsedInput> parsed,
    long expectedEntries,
    Operator<IdMatches> rows,
    Operator<IdMatches> columns,
    String name,
    boolean transposed)
    implements Operator<RenumberOperator.Renumbered> {
  private static final double ENTRY_SECONDS = 5e-8;

  record Renumbered(EntryRuns runs, long unmatched) implements OperatorOutput {
    @Override
    public Stream<String> workingFiles() {
      return runs.workingFiles();
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(parsed, rows, columns);
  }

  @Override
  public Estimate<Renumbered> estimate(PlanContext context) {
    return Estimate.formatting(
        new Renumbered(
            EntryRuns.expected(context, name, shape(context), expectedEntries, ids(context)), 0),
        (double) expectedEntries * ENTRY_SECONDS);
  }

  @Override
  public Plan<Renumbered> plan(PlanContext context) {
    ParsedInput table = context.outputOf(parsed);
    List<EntryBlocks.Block> blocks =
        table.reports().stream().flatMap(report -> report.blocks().stream()).toList();
    Work work =
        new RenumberWork(
            table.file(),
            blocks,
            matches(context.outputOf(rows)),
            matches(context.outputOf(columns)),
            transposed,
            context.directory());
    double seconds =
        blocks.stream().mapToInt(EntryBlocks.Block::entries).average().orElse(0) * ENTRY_SECONDS;
    return new Plan<>(
        context.unitByUnit("renumber-" + name, "renumber", work, blocks.size(), seconds),
        results -> output(results, context));
  }

  @Override
  public Map<String, Long> statistics(PlanContext context) {
    long unmatched = context.outputOf(this).unmatched();
    return unmatched == 0 ? Map.of() : Map.of("unknownPairs", unmatched);
  }

  private Renumbered output(List<AcceptedResult> accepted, PlanContext context) {
    List<RenumberWork.Result> results =
        accepted.stream()
            .map(done -> done.result().detail(RenumberWork.Result.KEY).orElseThrow())
            .toList();
    List<EntryRuns.AttemptRuns> parts =
        results.stream().map(result -> new EntryRuns.AttemptRuns(result.written(), 0, 0)).toList();
    return new Renumbered(
        EntryRuns.of(context.fileOf(accepted), shape(context), parts, ids(context)),
        results.stream().mapToLong(RenumberWork.Result::unmatched).sum());
  }

  private Shape shape(PlanContext context) {
    Shape shape =
        Shape.of(
            context.outputOf(rows).matrix().columns(),
            context.outputOf(columns).matrix().columns());
    return transposed ? shape.transposed() : shape;
  }

  private MatrixHandle.Ids ids(PlanContext context) {
    MatrixHandle.Ids ids =
        new MatrixHandle.Ids(context.outputOf(rows).targets(), context.outputOf(columns).targets());
    return transposed ? ids.transposed() : ids;
  }

  private static RenumberWork.Matches matches(IdMatches found) {
    return new RenumberWork.Matches(found.matrix(), found.firstRow());
  }
}
