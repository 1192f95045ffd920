package io.evenkeel.matrix.search;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.algorithm.AlgorithmCost;
import io.evenkeel.matrix.algorithm.EvenSplitCost;
import io.evenkeel.matrix.algorithm.PartSizes;
import io.evenkeel.matrix.algorithm.PlanSummary;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.search.filter.FilterKind;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** Chooses the division of the pairs that should finish soonest. It does no I/O. */
final class SearchPlanner {
  /** How much of a cell the last worker is late by, since no two are equally fast. */
  private static final double UNEVEN_CELLS = 0.1;

  private static final int CELLS_PER_WORKER = 4;
  private static final int MIN_BLOCK_ROWS = 4096;

  private final SearchSpec spec;
  private final WorkerShape shape;
  private final int workers;
  private final URI directory;
  private final long queries;
  private final long corpusRows;
  private final FilterKind filter;
  private final SearchCosts costs;

  private SearchPlanner(
      SearchSpec spec, FilterKind filter, WorkerShape shape, int workers, URI directory) {
    this.spec = spec;
    this.shape = shape;
    this.workers = workers;
    this.directory = directory;
    this.queries = spec.queries().rows();
    this.corpusRows = spec.corpus().rows();
    this.filter = filter;
    this.costs = new SearchCosts(spec, filter, shape.cores(), directory);
  }

  /**
   * Gives the same plan for the same arguments.
   *
   * @throws BadInputException if the workers are too small for it
   */
  static SearchPlan plan(SearchSpec spec, WorkerShape shape, int workers, URI directory) {
    FilterKind filter = FilterSelection.choose(spec, workers * shape.cores());
    return new SearchPlanner(spec, filter, shape, workers, directory).fastest();
  }

  /** The plan for one filter and one division, of tables that are not empty. */
  static SearchPlan plan(
      SearchSpec spec,
      FilterKind filter,
      PairPartitioning division,
      WorkerShape shape,
      int workers,
      URI directory) {
    return new SearchPlanner(spec, filter, shape, workers, directory).plan(division);
  }

  private SearchPlan fastest() {
    if (queries == 0 || corpusRows == 0) {
      return summarised(
          List.of(),
          new AlgorithmCost(
              "nothing to compute, because the result is empty", 0, 0, 0, 1, 0, 0, 0, 0, 0));
    }
    return divisions().stream()
        .map(this::plan)
        .min(Comparator.comparingDouble(plan -> plan.summary().cost().seconds()))
        .orElseThrow();
  }

  private List<PairPartitioning> divisions() {
    long maxQueries = SearchMemory.maxQueries(spec, shape);
    long balanced =
        workers == 1 ? 1 : (long) Math.ceil(Math.sqrt(2.0 * CELLS_PER_WORKER * workers));
    long fewest = PartSizes.divideUp(queries, maxQueries);
    List<PairPartitioning> triangles =
        LongStream.rangeClosed(
                fewest, Math.max(fewest, Math.min(balanced, queries / MIN_BLOCK_ROWS)))
            .<PairPartitioning>mapToObj(blocks -> new PairPartitioning.Triangle((int) blocks))
            .toList();
    if (spec.restrictions().uniquePairs()) {
      return triangles;
    }
    List<PairPartitioning> divisions = new ArrayList<>(List.of(new PairPartitioning.ByQueries()));
    if (queries <= maxQueries) {
      divisions.add(new PairPartitioning.ByCorpus());
    }
    if (spec.queries().equals(spec.corpus()) && spec.restrictions().allowed() == null) {
      divisions.addAll(triangles);
    }
    return divisions;
  }

  private SearchPlan plan(PairPartitioning division) {
    if (division instanceof PairPartitioning.Triangle triangle) {
      return triangle(triangle);
    }
    return division instanceof PairPartitioning.ByQueries ? byQueries() : byCorpus();
  }

  private SearchPlan byQueries() {
    double fixed =
        StandardCosts.ATTEMPT_SECONDS + (double) corpusRows * costs.rowSeconds(spec.corpus());
    double each =
        costs.rowSeconds(spec.queries())
            + (double) corpusRows * costs.pairSeconds()
            + costs.matchSeconds();
    EvenSplitCost stripes =
        EvenSplitCost.cut(queries, SearchMemory.maxQueries(spec, shape), fixed, each, workers);
    SearchWork work = work(new PairPartitioning.ByQueries(), stripes.largest());
    return summarised(
        List.of(stripes.task("search", "search", work)),
        cost(
            work,
            AlgorithmCost.stripes(stripes.count(), stripes.largest()),
            stripes.count(),
            stripes.largest(),
            corpusRows,
            0,
            stripes.seconds(workers)));
  }

  private SearchPlan byCorpus() {
    double fixed =
        StandardCosts.ATTEMPT_SECONDS
            + (double) queries * (costs.rowSeconds(spec.queries()) + costs.matchSeconds());
    double each = costs.rowSeconds(spec.corpus()) + (double) queries * costs.pairSeconds();
    EvenSplitCost shares = EvenSplitCost.cut(corpusRows, corpusRows, fixed, each, workers);
    SearchWork work = work(new PairPartitioning.ByCorpus(), queries);
    String words = "the corpus in " + Quantities.count(shares.count(), "share");
    return summarised(
        List.of(shares.task("search", "search", work)),
        cost(
            work,
            words,
            shares.count(),
            queries,
            shares.largest(),
            shares.count(),
            shares.seconds(workers) + StandardCosts.ATTEMPT_SECONDS));
  }

  private SearchPlan triangle(PairPartitioning.Triangle division) {
    int blocks = division.blocks();
    long rows = PartSizes.divideUp(queries, blocks);
    SearchWork work = work(division, rows);
    double panels = (double) PartSizes.divideUp(rows, work.memory().corpus().rows());
    double cellSeconds =
        (double) rows
            * ((double) rows * costs.mirroredPairSeconds()
                + (1 + panels) * costs.rowSeconds(spec.queries())
                + 2 * costs.mirroredMatchSeconds());
    long cells = division.offDiagonal() + blocks;
    List<Task> tasks = new ArrayList<>();
    if (blocks > 1) {
      tasks.add(cellByCell("search", work, new Range(0, division.offDiagonal()), cellSeconds));
    }
    tasks.add(
        cellByCell(
            "search-diagonal", work, new Range(division.offDiagonal(), cells), cellSeconds / 2));
    // A cell cannot be split, so the busiest worker has whole ones, or halves from the diagonal.
    double busiest =
        Math.max(
            (double) PartSizes.divideUp(division.offDiagonal(), workers),
            (double) PartSizes.divideUp((long) blocks * blocks, workers) / 2);
    double seconds =
        (double) PartSizes.divideUp(cells, workers) * StandardCosts.ATTEMPT_SECONDS
            + (busiest + UNEVEN_CELLS) * cellSeconds;
    return summarised(
        tasks,
        cost(
            work,
            "one triangle, in " + Quantities.count(cells, "cell"),
            cells,
            rows,
            rows,
            blocks,
            seconds));
  }

  private static Task cellByCell(String name, Work work, Range cells, double seconds) {
    return new Task(
        new Stage(name, "search", work, StandardCosts.ATTEMPT_SECONDS, seconds, 1, 1, true), cells);
  }

  private SearchWork work(PairPartitioning division, long attemptQueries) {
    SearchMemory memory =
        SearchMemory.choose(
            spec, filter, division instanceof PairPartitioning.Triangle, attemptQueries, shape);
    return new SearchWork(spec, division, memory, directory);
  }

  /** Each attempt has so many rows of the two tables, and each query has so many runs to merge. */
  private AlgorithmCost cost(
      SearchWork work,
      String words,
      long attempts,
      long ofQueries,
      long ofCorpus,
      long runs,
      double seconds) {
    SearchMemory memory = work.memory();
    long passes =
        ofQueries <= memory.queries().rows()
            ? 1
            : PartSizes.divideUp(ofCorpus, memory.corpus().rows());
    double pairs = (double) queries * (double) corpusRows / memory.sides();
    return new AlgorithmCost(
        words + ", " + filter.inWords(),
        attempts,
        ofQueries,
        1,
        1,
        memory.bufferSizes(spec, ofQueries, shape.cores()).stream().mapToLong(size -> size).sum(),
        (double) attempts
            * ((double) (passes * ofQueries) * SearchCosts.rowBytes(spec.queries())
                + (double) ofCorpus * SearchCosts.rowBytes(spec.corpus())),
        runs > 1 ? runs * resultBytes() : 0,
        2 * pairs * costs.termsPerPair(),
        seconds);
  }

  private SearchPlan summarised(List<Task> tasks, AlgorithmCost cost) {
    return new SearchPlan(
        spec,
        Shape.of(queries, corpusRows),
        tasks,
        new PlanSummary(cost, shape, workers, resultBytes(), 0, spec.criteria().topK() == 0));
  }

  private long resultBytes() {
    long matches = Math.min(spec.criteria().topK(), corpusRows);
    return queries * (Long.BYTES + matches * (Integer.BYTES + spec.criteria().type().bytes()));
  }
}
