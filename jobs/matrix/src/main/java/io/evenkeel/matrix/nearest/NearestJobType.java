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
import io.evenkeel.matrix.operand.Operand;
import io.evenkeel.matrix.operand.Operands;
import io.evenkeel.matrix.search.Search;
import io.evenkeel.matrix.write.ListColumns;
import io.evenkeel.matrix.write.WriteTasks;
import io.evenkeel.matrix.write.Writing;
import java.util.List;
import java.util.stream.Stream;

/** {@code nearest}. */
public final class NearestJobType implements MatrixJobType<NearestRequest> {
  public static final Setting<Boolean> INT8 =
      Setting.of(
              "evenkeel.nearest.int8",
              "BOOLEAN",
              "true",
              ValueParsers.oneOf(List.of("true", "false")).andThen(Boolean::valueOf))
          .describedAs(
              "Let nearest and multiply --top-k choose candidates with an 8-bit product. With false"
                  + " they use float32, and find the same.");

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

  @Override
  public List<TaskType<?>> taskTypes() {
    return Stream.of(Operands.TASK_TYPES, Search.TASK_TYPES, WriteTasks.ALL)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(INT8);
  }

  private static Operator<ResultFile> graph(NearestRequest request) {
    Source queries = request.queries();
    Source corpus = request.corpusOrQueries();
    ElementType type = request.criteria().type();
    Operands tables =
        new Operands(
            Operand.ofRowVectors(queries, "queries", false),
            Operand.ofRowVectors(corpus, "corpus", false),
            type,
            (ofQueries, ofCorpus) ->
                NearestRequest.checkDimensions(queries, ofQueries, corpus, ofCorpus));
    Search search = tables.search(request.criteria(), request.excludeSelf(), request.int8());
    if (request.corpus() == null) {
      search = search.excludingDiagonal(request.uniquePairs());
    }
    if (request.excluded() != null) {
      search =
          search.excluding(
              Loading.pairs(request.excluded(), "excluded", search.queries(), search.corpus()));
    }
    if (request.only() != null) {
      search = search.among(allowed(request.only(), search.corpus(), type));
    }
    return Writing.entries(
        search.matches(), "out", OutputFormat.of(request.output(), type), COLUMNS, request.names());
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
