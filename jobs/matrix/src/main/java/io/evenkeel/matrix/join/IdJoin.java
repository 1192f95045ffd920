package io.evenkeel.matrix.join;

import io.evenkeel.common.job.TaskType;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.ViewOperator;
import io.evenkeel.matrix.shuffle.MergeEntriesOperator;
import java.util.List;

/**
 * The operators that find equal ids, in three rounds of tasks and in bounded memory. Ids of any two
 * types are equal if they print alike. A join's {@code name} tells its stages from any others.
 */
public final class IdJoin {
  public static final List<TaskType<?>> TASK_TYPES =
      List.of(
          new TaskType<>("sortIds", IdSortWork.class, IdSortWork::run),
          new TaskType<>("matchIds", IdMatchWork.class, IdMatchRunner::run));

  private final Operator<IdList> right;
  private final IdMatchWork.Mode mode;
  private final Operator<IdMatchOperator.Matches> matches;
  private final Operator<MatrixHandle> matrix;

  private IdJoin(
      String name, IdMatchWork.Mode mode, List<Operator<IdList>> rightThenLeft, ElementType type) {
    this.right = rightThenLeft.get(0);
    this.mode = mode;
    this.matches = new IdMatchOperator(new IdSortOperator(rightThenLeft, name), mode, name);
    this.matrix = new MergeEntriesOperator(matches.map(IdMatchOperator.Matches::runs), name, type);
  }

  /** Matches each id on the left with all its equals on the right. */
  public static IdJoin everyMatch(
      String name, Operator<IdList> left, Operator<IdList> right, ElementType type) {
    return new IdJoin(name, IdMatchWork.Mode.EVERY, List.of(right, left), type);
  }

  /** Matches it with the first of them, so that repeats cost nothing. */
  public static IdJoin firstMatch(
      String name, Operator<IdList> left, Operator<IdList> right, ElementType type) {
    return new IdJoin(name, IdMatchWork.Mode.FIRST, List.of(right, left), type);
  }

  /** Finds a list's distinct ids, ascending, and matches each of its ids with one of those. */
  public static Operator<IdMatches> distinct(String name, Operator<IdList> list) {
    return new IdJoin(name, IdMatchWork.Mode.DISTINCT, List.of(list), ElementType.FLOAT32)
        .ofRight();
  }

  /** The same for two lists, which then have one numbering. */
  public static IdJoin union(String name, Operator<IdList> left, Operator<IdList> right) {
    return new IdJoin(name, IdMatchWork.Mode.DISTINCT, List.of(right, left), ElementType.FLOAT32);
  }

  /** The rows of one matrix by those of another, with an entry wherever their ids are equal. */
  public static Operator<MatrixHandle> matches(
      String name, Operator<MatrixHandle> left, Operator<MatrixHandle> right) {
    return everyMatch(
            name, left.map(IdList::ofRows), right.map(IdList::ofRows), ElementType.FLOAT32)
        .matrix;
  }

  public Operator<IdMatches> ofLeft() {
    if (mode != IdMatchWork.Mode.DISTINCT) {
      return matrix.map(found -> from(found, 0));
    }
    return ViewOperator.of(
        List.of(matrix, right),
        context -> from(context.outputOf(matrix), context.outputOf(right).ids().count()));
  }

  /** Only a union has matches for its right list. */
  public Operator<IdMatches> ofRight() {
    if (mode != IdMatchWork.Mode.DISTINCT) {
      throw new IllegalStateException("Not a union");
    }
    return matrix.map(found -> from(found, 0));
  }

  /** An estimate of it says that the lists are equal. */
  public Operator<Overlap> overlap() {
    return matches.map(IdMatchOperator.Matches::overlap);
  }

  private static IdMatches from(MatrixHandle found, long firstRow) {
    return new IdMatches(((MatrixHandle.Sparse) found).matrix(), firstRow, found.ids().columns());
  }
}
