package io.evenkeel.matrix.nearest;

import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.ValueParsers;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.DryRun;
import io.evenkeel.matrix.graph.GraphJob;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.join.IdJoin;
import io.evenkeel.matrix.join.IdList;
import io.evenkeel.matrix.load.Loading;
import io.evenkeel.matrix.load.MatrixJobType;
import io.evenkeel.matrix.multiply.MultiplyJobType;
import io.evenkeel.matrix.multiply.Operand;
import io.evenkeel.matrix.multiply.VectorTables;
import io.evenkeel.matrix.search.Search;
import io.evenkeel.matrix.write.ListColumns;
import io.evenkeel.matrix.write.Writing;
import java.util.ArrayList;
import java.util.List;

/** {@code nearest}. */
public final class NearestJobType implements MatrixJobType<NearestRequest> {
  public static final Setting<Boolean> INT8 =
      Setting.of(
              "evenkeel.nearest.int8",
              "BOOLEAN",
              "true",
              ValueParsers.oneOf(List.of("true", "false")).andThen(Boolean::valueOf))
          .describedAs(
              "Let nearest choose candidates with an 8-bit product. With false it uses float32, and"
                  + " finds the same.");

  private static final ListColumns COLUMNS =
      new ListColumns(List.of("query_id", "match_id", "rank", "score"), /* ranked= */ true);

  @Override
  public String name() {
    return "nearest";
  }

  @Override
  public Class<NearestRequest> requestClass() {
    return NearestRequest.class;
  }

  @Override
  public Job plan(NearestRequest request, JobContext context) {
    return new GraphJob(graph(request), request.inputs(), request.output(), 0, context);
  }

  /**
   * The plan for inputs as they are expected to be.
   *
   * @throws BadInputException if the search could not run
   */
  public static DryRun dryRun(NearestRequest request, WorkerShape shape, int workers) {
    return new OperatorGraph<>(graph(request), request.output().path(), shape, workers).dryRun();
  }

  /** Matching the inputs' columns by name can take a product. */
  @Override
  public List<TaskType<?>> taskTypes() {
    return new MultiplyJobType().taskTypes();
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(INT8);
  }

  private static Operator<ResultFile> graph(NearestRequest request) {
    Source queries = request.queries();
    Source corpus = request.corpusOrQueries();
    ElementType type = request.criteria().type();
    VectorTables tables =
        VectorTables.load(
            operand(queries, "queries"),
            operand(corpus, "corpus"),
            type,
            (ofQueries, ofCorpus) ->
                NearestRequest.checkDimensions(queries, ofQueries, corpus, ofCorpus));
    List<Operator<MatrixHandle>> excluded =
        new ArrayList<>(request.excludeSelf() ? tables.pairsWithEqualIds() : List.of());
    if (request.excluded() != null) {
      excluded.add(
          Loading.pairs(request.excluded(), "excluded", tables.queries(), tables.corpus()));
    }
    Operator<MatrixHandle> allowed =
        request.only() == null ? null : allowed(request.only(), tables.corpus(), type);
    boolean excludeDiagonal =
        request.corpus() == null || (request.excludeSelf() && !tables.haveIds());
    Search search =
        new Search(
            tables.queries(),
            tables.corpus(),
            request.criteria(),
            excluded,
            allowed,
            excludeDiagonal,
            request.uniquePairs(),
            request.int8());
    return Writing.entries(
        search.matches(), "out", OutputFormat.of(request.output(), type), COLUMNS, request.names());
  }

  /** An array with one axis is stored as a column. */
  private static Operand operand(Source source, String name) {
    return new Operand(
        source, name, /* innerIsRows= */ source.shape().axes() == 1, /* transposeSparse= */ false);
  }

  private static Operator<MatrixHandle> allowed(
      Source only, Operator<MatrixHandle> corpus, ElementType type) {
    IdJoin join =
        IdJoin.firstMatch(
            "allowed",
            corpus.map(IdList::ofRows),
            Loading.load(only, "only", type, false).map(IdList::ofRows),
            type);
    return join.ofLeft()
        .<MatrixHandle>map(
            matches -> new MatrixHandle.Sparse(matches.matrix(), MatrixHandle.Ids.NONE))
        .warningOf(
            join.overlap(),
            overlap ->
                overlap.shared() > 0
                    ? List.of()
                    : List.of(
                        "No id in "
                            + only.name()
                            + " names a row of the corpus, so nothing can match."));
  }
}
