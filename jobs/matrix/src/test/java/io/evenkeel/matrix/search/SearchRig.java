package io.evenkeel.matrix.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.search.filter.FilterKind;
import io.evenkeel.matrix.search.filter.PanelSize;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Restrictions;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Factors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs searches on one worker, in any layout. */
final class SearchRig implements AutoCloseable {
  static final Restrictions UNRESTRICTED = new Restrictions(List.of(), null, false, false);

  final Driver driver;
  final Factors factors;
  private final Path directory;
  private final WorkerShape shape;
  private List<AcceptedResult> results = List.of();
  private Map<String, Long> statistics = Map.of();
  private List<String> warnings = List.of();

  SearchRig(Kernel kernel, int cores, Path directory) {
    this.directory = directory;
    this.shape = new WorkerShape(cores, 1L << 30);
    this.driver = new Driver(kernel, shape, directory.resolve("scratch"));
    this.factors = new Factors(directory);
  }

  /** Shrinks the panels, so that a small search takes the paths of a vast one. */
  static SearchWork cramped(SearchWork work, int queryRows, int corpusRows) {
    SearchMemory old = work.memory();
    PanelSize queries = cramped(old.queries(), queryRows, work);
    PanelSize corpus = old.mirrored() ? queries : cramped(old.corpus(), corpusRows, work);
    return new SearchWork(
        work.spec(),
        work.division(),
        new SearchMemory(old.filter(), old.mirrored(), queries, corpus),
        work.directory());
  }

  /** Of dense tables, which are stored once if they are the same. */
  SearchSpec spec(double[][] queries, double[][] corpus, Criteria criteria) throws IOException {
    int dimension = corpus[0].length;
    Factor ofCorpus = factors.dense(corpus, dimension, criteria.type(), true);
    Factor ofQueries =
        queries == corpus ? ofCorpus : factors.dense(queries, dimension, criteria.type(), true);
    return new SearchSpec(ofQueries, ofCorpus, criteria, UNRESTRICTED, true);
  }

  List<BruteForce.Match> search(SearchSpec spec, int workers) throws IOException {
    Operator<SearchPlan> plan =
        Operator.of(SearchPlanner.plan(spec, shape, workers, directory.toUri()));
    return run(new MergeMatchesOperator(new SearchOperator(plan)), workers);
  }

  /** With this filter and this division, whatever they cost. */
  List<BruteForce.Match> search(SearchSpec spec, FilterKind filter, PairPartitioning division)
      throws IOException {
    Operator<SearchPlan> plan =
        Operator.of(SearchPlanner.plan(spec, filter, division, shape, 2, directory.toUri()));
    return run(new MergeMatchesOperator(new SearchOperator(plan)), 2);
  }

  /** As a job does, which leaves out the empty rows of tables that have little else. */
  List<BruteForce.Match> search(
      SparseMatrix queries,
      SparseMatrix corpus,
      Criteria criteria,
      boolean excludeDiagonal,
      boolean uniquePairs)
      throws IOException {
    SearchBuilder search =
        new SearchBuilder(
            Operator.of(new MatrixHandle.Sparse(queries, MatrixHandle.Ids.NONE)),
            Operator.of(new MatrixHandle.Sparse(corpus, MatrixHandle.Ids.NONE)),
            criteria,
            List.of(),
            null,
            excludeDiagonal,
            uniquePairs,
            true);
    return search(search);
  }

  List<BruteForce.Match> search(SearchBuilder search) throws IOException {
    return run(search.matches(), 2);
  }

  /** Those of the last search. */
  List<AcceptedResult> results() {
    return results;
  }

  Map<String, Long> statistics() {
    return statistics;
  }

  List<String> warnings() {
    return warnings;
  }

  @Override
  public void close() {
    driver.close();
  }

  private static PanelSize cramped(PanelSize size, int rows, SearchWork work) {
    int fewer = Math.min(size.rows(), rows);
    long entries =
        work.memory().filter() == FilterKind.SLICED
            ? fewer * (4L + rows % 17)
            : work.spec().dimension() * (1 + rows / 2);
    return new PanelSize(fewer, (int) Math.min(size.entries(), entries));
  }

  private List<BruteForce.Match> run(Operator<MatrixHandle> root, int workers) throws IOException {
    OperatorGraph<MatrixHandle> graph =
        new OperatorGraph<>(root, directory.toUri(), shape, workers);
    results = driver.runTasks(graph.start(), graph::accept);
    assertThat(graph.isFinished()).isTrue();
    statistics = graph.statistics();
    warnings = graph.warnings();
    SparseMatrix result = ((MatrixHandle.Sparse) graph.output()).matrix();
    List<BruteForce.Match> matches = new ArrayList<>();
    try (SparseReader reader = new SparseReader(Driver.FILES, result)) {
      for (reader.seek(0, result.rows()); reader.nextRow(); ) {
        while (reader.nextEntry()) {
          matches.add(new BruteForce.Match(reader.row(), reader.column(), reader.value()));
        }
      }
    }
    return matches;
  }
}
