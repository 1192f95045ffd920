package io.evenkeel.matrix.search;

import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.search.filter.PairCounts;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the tasks that compare the pairs. */
record SearchOperator(Operator<SearchPlan> input) implements Operator<SearchOperator.Found> {
  static final TaskResult.Key<Boolean> DROPPED_NAN =
      new TaskResult.Key<>("droppedNaN", Boolean.class);

  /**
   * What the attempts found.
   *
   * @param runs parts that may overlap, and none in an estimate
   */
  record Found(SearchPlan plan, List<SparsePart> runs, PairCounts pairs, boolean droppedNaN)
      implements OperatorOutput {
    @Override
    public Stream<String> workingFiles() {
      return runs.stream().map(SparsePart::name);
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<Found> estimate(PlanContext context) {
    SearchPlan plan = context.outputOf(input);
    Estimate<Found> tasks =
        Estimate.computing(new Found(plan, List.of(), PairCounts.NONE, false), plan.tasks());
    return new Estimate<>(
        tasks.output(),
        tasks.computeSeconds(),
        0,
        plan.describe(),
        plan.summary().statistics(plan.jobStatistics()));
  }

  @Override
  public Plan<Found> plan(PlanContext context) {
    SearchPlan plan = context.outputOf(input);
    return new Plan<>(
        plan.tasks(),
        results ->
            new Found(
                plan,
                WrittenMatches.of(results),
                results.stream()
                    .flatMap(done -> done.result().detail(PairCounts.KEY).stream())
                    .reduce(PairCounts.NONE, PairCounts::plus),
                results.stream()
                    .anyMatch(done -> done.result().detail(DROPPED_NAN).orElse(false))));
  }

  @Override
  public List<String> warnings(PlanContext context) {
    return context.outputOf(this).droppedNaN()
        ? List.of(
            "Some pairs are not listed because their scores are NaN: a vector holds NaN or an"
                + " infinity. Replace such values; for missing ones, use --missing zero or"
                + " --missing drop.")
        : List.of();
  }

  @Override
  public Map<String, Long> statistics(PlanContext context) {
    Found found = context.outputOf(this);
    Map<String, Long> statistics = found.plan().jobStatistics();
    if (context.isFinished(this)) {
      statistics.putAll(found.pairs().byProduct());
    }
    return statistics;
  }
}
