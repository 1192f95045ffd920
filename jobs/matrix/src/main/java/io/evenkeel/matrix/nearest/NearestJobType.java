package io.evenkeel.matrix.nearest;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.ValueParsers;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.graph.ViewOperator;
import io.evenkeel.matrix.join.IdJoin;
import io.evenkeel.matrix.join.IdList;
import io.evenkeel.matrix.join.Overlap;
import io.evenkeel.matrix.load.Loading;
import io.evenkeel.matrix.operand.Operand;
import io.evenkeel.matrix.operand.Operands;
import io.evenkeel.matrix.search.SearchBuilder;
import io.evenkeel.matrix.write.EntryColumns;
import io.evenkeel.matrix.write.Writing;
import java.util.List;
import java.util.Map;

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

  private static final EntryColumns COLUMNS =
      new EntryColumns(List.of("query_id", "match_id", "rank", "score"), /* ranked= */ true);

  @Override
  public String name() {
    return "nearest";
  }

  @Override
  public Class<NearestRequest> requestClass() {
    return NearestRequest.class;
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return Operands.TASK_TYPES;
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(INT8);
  }

  @Override
  public List<String> summary(Map<String, Long> statistics, String kernels) {
    long unknown = statistics.getOrDefault("unknownPairs", 0L);
    return unknown == 0
        ? List.of()
        : List.of(
            "Ignored %s to exclude, with an id that names no row."
                .formatted(Quantities.count(unknown, "pair")));
  }

  @Override
  public Operator<ResultFile> graph(NearestRequest request) {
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
    SearchBuilder search = tables.search(request.criteria(), request.excludeSelf(), request.int8());
    if (request.corpus() == null) {
      search = search.excludingDiagonal(request.uniquePairs());
    }
    if (request.excluded() != null) {
      search = search.excluding(excluded(request.excluded(), search));
    }
    if (request.only() != null) {
      search = search.among(allowed(request.only(), search.corpus(), type));
    }
    return Writing.computedEntries(
        search.matches(), "out", OutputFormat.of(request.output(), type), COLUMNS, request.names());
  }

  private static Operator<MatrixHandle> excluded(Source pairs, SearchBuilder search) {
    if (!pairs.contents().entriesHaveIds()) {
      return excludedByPosition(pairs, search);
    }
    Operator<MatrixHandle> matrix =
        Loading.pairs(pairs, "excluded", search.queries(), search.corpus());
    return matrix.warningOf(
        matrix,
        found ->
            ((MatrixHandle.Sparse) found).matrix().entries() > 0
                ? List.of()
                : List.of(
                    "Nothing was excluded: no pair in %s has a query's id in its first column and a corpus id in its second."
                        .formatted(pairs.name())));
  }

  private static Operator<MatrixHandle> excludedByPosition(Source pairs, SearchBuilder search) {
    Operator<MatrixHandle> matrix = Loading.load(pairs, "excluded", ElementType.FLOAT64, false);
    List<Operator<?>> inputs = List.of(matrix, search.queries(), search.corpus());
    return ViewOperator.of(
        inputs,
        context -> {
          Shape wanted =
              Shape.of(
                  context.outputOf(search.queries()).shape().rows(),
                  context.outputOf(search.corpus()).shape().rows());
          MatrixHandle found = context.outputOf(matrix);
          if (inputs.stream().allMatch(context::isFinished) && !found.shape().equals(wanted)) {
            throw new BadInputException(
                "%s is %s, but --exclude needs %s: a row for each query, and a column for each corpus row."
                    .formatted(pairs.name(), found.shape(), wanted));
          }
          return found;
        });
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
        .warningOf(join.overlap(), overlap -> ifUnknown(overlap, only));
  }

  private static List<String> ifUnknown(Overlap overlap, Source only) {
    if (overlap.shared() == 0) {
      return List.of(
          "No id in " + only.name() + " names a row of the corpus, so nothing can match.");
    }
    return overlap.onlyRight() == 0
        ? List.of()
        : List.of(
            "Ignored %s in %s that no row of the corpus has. Ids must agree exactly, spaces included."
                .formatted(Quantities.count(overlap.onlyRight(), "id"), only.name()));
  }
}
