package io.evenkeel.matrix.load;

import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.idfile.IdentifiedSource;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.ViewOperator;
import io.evenkeel.matrix.join.IdJoin;
import io.evenkeel.matrix.join.IdList;
import io.evenkeel.matrix.shuffle.EntryRuns;
import io.evenkeel.matrix.shuffle.MergeEntriesOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds the operators that take a user's file to a matrix in binary. */
public final class Loading {
  public static final List<TaskType<?>> TASK_TYPES =
      Stream.concat(
              Stream.<TaskType<?>>of(
                  new TaskType<>("parse", ParseWork.class, ParseRunner::run),
                  new TaskType<>("renumber", RenumberWork.class, RenumberWork::run),
                  MergeEntriesOperator.TASK_TYPE),
              IdJoin.TASK_TYPES.stream())
          .toList();

  private Loading() {}

  /**
   * The matrix of a source.
   *
   * @param name tells its stages from those of another matrix
   * @param type what splits are read into
   * @param transposed applies only to a sparse matrix, for which it would later take a shuffle
   */
  public static Operator<MatrixHandle> load(
      Source source, String name, ElementType type, boolean transposed) {
    if (source instanceof IdentifiedSource identified) {
      return withIdFile(identified, name, type, transposed);
    }
    Optional<StoredArray> view = source.directView();
    if (view.isPresent()) {
      return Operator.of(new MatrixHandle.Dense(view.get(), source.shape(), MatrixHandle.Ids.NONE));
    }
    if (source.contents().entriesHaveIds()) {
      EntryTable table = new EntryTable(source, name, type);
      return table.matrix(
          name,
          IdJoin.distinct(name + "-rows", table.ids(true)),
          IdJoin.distinct(name + "-columns", table.ids(false)),
          transposed);
    }
    Operator<ParsedInput> parsed = new ParseOperator(source, name, type, transposed);
    return source.holdsSparse()
        ? new MergeEntriesOperator(
            parsed.map(output -> runs(source, output, transposed)), name, type)
        : parsed.map(output -> dense(source, output, type));
  }

  /**
   * A table of pairs of ids as a sparse matrix, whose rows are those of {@code left} and whose
   * columns are the rows of {@code right}. The statistic {@code unknownPairs} counts any pairs with
   * an id that names no row.
   */
  public static Operator<MatrixHandle> pairs(
      Source pairs, String name, Operator<MatrixHandle> left, Operator<MatrixHandle> right) {
    ElementType type = ElementType.FLOAT32;
    EntryTable table = new EntryTable(pairs, name, type);
    return table.matrix(
        name,
        IdJoin.everyMatch(name + "-rows", table.ids(true), left.map(IdList::ofRows), type).ofLeft(),
        IdJoin.everyMatch(name + "-columns", table.ids(false), right.map(IdList::ofRows), type)
            .ofLeft(),
        false);
  }

  /** What {@code --dry-run} says of a direct view that kernels cannot read as it is. */
  public static String describeConversion(Source source, ElementType type) {
    return "Converts: " + source.name() + ", to " + type;
  }

  private static Operator<MatrixHandle> withIdFile(
      IdentifiedSource source, String name, ElementType type, boolean transposed) {
    Operator<MatrixHandle> matrix = load(source.matrix(), name, type, transposed);
    Operator<MatrixHandle> ids = load(source.ids(), name + "-ids", type, false);
    boolean flipped = transposed && source.holdsSparse();
    return ViewOperator.of(
        List.of(matrix, ids),
        context -> {
          MatrixHandle bare = context.outputOf(matrix);
          MatrixHandle list = context.outputOf(ids);
          if (context.isFinished(ids) && (source.rowsAreKnown() || context.isFinished(matrix))) {
            source.checkCounts(
                flipped ? bare.shape().columns() : bare.shape().rows(), list.shape().rows());
          }
          return bare.withIds(flipped ? list.ids().transposed() : list.ids());
        });
  }

  private static EntryRuns runs(Source source, ParsedInput parsed, boolean transposed) {
    List<EntryRuns.AttemptRuns> parts = new ArrayList<>();
    int down = 0;
    int across = -parsed.firstColumn();
    for (ParseResult report : parsed.reports()) {
      parts.add(
          new EntryRuns.AttemptRuns(
              report.runs(), transposed ? across : down, transposed ? down : across));
      // Where the rows were not known, each attempt counted its own from 0.
      down += source.rowsAreKnown() ? 0 : (int) report.records();
    }
    Shape shape = transposed ? parsed.shape().transposed() : parsed.shape();
    MatrixHandle.Ids ids = transposed ? parsed.ids().transposed() : parsed.ids();
    return parts.isEmpty()
        ? new EntryRuns(parsed.file(), shape, source.contents().expectedEntries(), parts, ids)
        : EntryRuns.of(parsed.file(), shape, parts, ids);
  }

  private static MatrixHandle dense(Source source, ParsedInput parsed, ElementType type) {
    StoredArray array =
        StoredArray.bare(parsed.file(), type, parsed.shape(), source.contents().order());
    return new MatrixHandle.Dense(array, parsed.shape(), parsed.ids());
  }
}
