package io.evenkeel.matrix.search;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a matrix of what a search found, first merging wherever queries have several runs. */
record MergeMatchesOperator(Operator<SearchOperator.Found> input)
    implements Operator<MatrixHandle> {
  private static final double MATCH_SECONDS = 4e-8;
  private static final double OPEN_RUN_SECONDS = 2e-3;

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<MatrixHandle> estimate(PlanContext context) {
    return Estimate.computing(
        withEntries(context, spec(context).expectedMatches()), tasks(context));
  }

  @Override
  public Plan<MatrixHandle> plan(PlanContext context) {
    SearchSpec spec = spec(context);
    if (context.outputOf(input).runs().isEmpty()) {
      return Plan.noTasks(withEntries(context, 0));
    }
    return new Plan<>(
        tasks(context),
        results -> {
          Stream<SparsePart> whole =
              runsByQueries(context).stream()
                  .filter(runs -> runs.size() == 1)
                  .map(runs -> runs.get(0));
          List<SparsePart> parts =
              Stream.concat(whole, WrittenMatches.of(results).stream())
                  .sorted(Comparator.comparingLong(SparsePart::firstRow))
                  .toList();
          return new MatrixHandle.Sparse(
              new SparseMatrix(
                  spec.queries().rows(),
                  spec.corpus().rows(),
                  spec.criteria().type(),
                  context.directory(),
                  parts),
              MatrixHandle.Ids.NONE);
        });
  }

  private List<Task> tasks(PlanContext context) {
    List<Task> tasks = new ArrayList<>();
    for (List<SparsePart> runs : runsByQueries(context)) {
      if (runs.size() > 1) {
        SparsePart first = runs.get(0);
        double matches =
            runs.stream().mapToDouble(run -> (double) run.entries() + run.rows()).sum();
        Work work = new MergeMatchesWork(spec(context).criteria(), runs, context.directory());
        tasks.addAll(
            context.divisible(
                "search-merge-" + first.firstRow(),
                "merge-matches",
                work,
                first.rows(),
                runs.size() * OPEN_RUN_SECONDS,
                matches / first.rows() * MATCH_SECONDS));
      }
    }
    return tasks;
  }

  /** Runs that begin at the same query also end at the same one. */
  private Collection<List<SparsePart>> runsByQueries(PlanContext context) {
    return context.outputOf(input).runs().stream()
        .collect(Collectors.groupingBy(SparsePart::firstRow, TreeMap::new, Collectors.toList()))
        .values();
  }

  private SearchSpec spec(PlanContext context) {
    return context.outputOf(input).plan().spec();
  }

  private MatrixHandle withEntries(PlanContext context, long entries) {
    SearchSpec spec = spec(context);
    return MatrixHandle.Sparse.evenlyFilled(
        Shape.of(spec.queries().rows(), spec.corpus().rows()),
        entries,
        spec.criteria().type(),
        context.directory());
  }
}
