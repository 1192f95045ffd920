package io.evenkeel.matrix.join;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sorts one or two lists of ids into runs of keys. */
record IdSortOperator(List<Operator<IdList>> lists, String name)
    implements Operator<IdSortOperator.Runs> {
  static final double ID_SECONDS = 2e-7;

  /** A slice ends at the first mark that is this far from its start, which bounds its memory. */
  private static final int SLICE_BYTES = 2 << 20;

  /** {@code sample} has the starts of evenly spaced keys, in hexadecimal and in order. */
  record Runs(
      List<RowIds> lists, IdKeys keys, PartedFile file, List<KeyRun> runs, List<String> sample)
      implements OperatorOutput {
    long count() {
      return lists.stream().mapToLong(RowIds::count).sum();
    }

    @Override
    public Stream<String> workingFiles() {
      return OperatorOutput.workingFiles(file);
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.copyOf(lists);
  }

  @Override
  public Estimate<Runs> estimate(PlanContext context) {
    Runs runs = runs(context, List.of());
    return Estimate.formatting(runs, (double) runs.count() * ID_SECONDS);
  }

  @Override
  public Plan<Runs> plan(PlanContext context) {
    Runs expected = runs(context, List.of());
    if (expected.count() > SparseMatrix.MAX_LENGTH) {
      throw new BadInputException(
          "There are %s ids to match, which is past the limit of %s. Sort a table of entries by its ids, so that repeats count once, or divide it."
              .formatted(
                  Quantities.number(expected.count()), Quantities.number(SparseMatrix.MAX_LENGTH)));
    }
    List<IdSortWork.Slice> slices = slices(expected.lists());
    Work work = new IdSortWork(expected.lists(), expected.keys(), slices, context.directory());
    return new Plan<>(
        context.unitByUnit(
            "sort-" + name,
            "sort",
            work,
            slices.size(),
            (double) expected.count() * ID_SECONDS / slices.size()),
        results -> runs(context, results));
  }

  private Runs runs(PlanContext context, List<AcceptedResult> results) {
    List<RowIds> ids = lists.stream().map(list -> context.outputOf(list).ids()).toList();
    List<IdSortWork.Result> sorted =
        results.stream()
            .map(done -> done.result().detail(IdSortWork.Result.KEY).orElseThrow())
            .toList();
    return new Runs(
        ids,
        IdKeys.of(ids),
        context.fileOf(results),
        sorted.stream().map(IdSortWork.Result::run).toList(),
        sorted.stream().flatMap(result -> result.sample().stream()).sorted().toList());
  }

  private static List<IdSortWork.Slice> slices(List<RowIds> lists) {
    List<IdSortWork.Slice> slices = new ArrayList<>();
    int place = 0;
    for (int list = 0; list < lists.size(); list++) {
      long from = 0;
      for (long end : ends(lists.get(list))) {
        while (from < end) {
          int count = (int) Math.min(KeySorter.MAX_KEYS, end - from);
          slices.add(new IdSortWork.Slice(list, from, count, place));
          from += count;
          place += count;
        }
      }
    }
    return slices;
  }

  private static List<Long> ends(RowIds ids) {
    List<Long> ends = new ArrayList<>();
    long start = 0;
    for (RowIds.Mark mark : ids.marks()) {
      if (mark.offset() - start >= SLICE_BYTES) {
        ends.add(mark.index());
        start = mark.offset();
      }
    }
    ends.add(ids.count());
    return ends;
  }
}
