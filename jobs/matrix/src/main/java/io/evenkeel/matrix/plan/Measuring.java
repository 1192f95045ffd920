package io.evenkeel.matrix.plan;

import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.LengthWork;
import io.evenkeel.matrix.work.Lengths;
import io.evenkeel.matrix.work.Scaling;
import java.util.ArrayList;
import java.util.List;

/** The first step of a product of cosines: the lengths of A's rows and of B's columns. */
final class Measuring {
  private static final String OF_ROWS = "multiply-lengths-a";
  private static final String OF_COLUMNS = "multiply-lengths-b";
  private static final double ENTRY_SECONDS = 2e-9;
  private static final double VECTOR_SECONDS = 1e-7;

  private final Problem problem;
  private final List<Task> tasks = new ArrayList<>();
  private double seconds;
  private double bytesRead;

  /** It has no tasks unless the product needs them. */
  Measuring(Problem problem) {
    this.problem = problem;
    ProductSpec spec = problem.spec();
    if (spec.cosine() && spec.rows() > 0 && spec.inner() > 0 && spec.columns() > 0) {
      plan(OF_ROWS, spec.left(), true);
      if (!spec.isSymmetric()) {
        plan(OF_COLUMNS, spec.right(), false);
      }
    }
  }

  List<Task> tasks() {
    return List.copyOf(tasks);
  }

  double seconds() {
    return seconds;
  }

  double bytesRead() {
    return bytesRead;
  }

  /** From the results of all the tasks, in order. */
  Scaling scaling(List<Accepted> results) {
    Lengths rows = lengths(results, OF_ROWS);
    return new Scaling(rows, problem.spec().isSymmetric() ? rows : lengths(results, OF_COLUMNS));
  }

  private Lengths lengths(List<Accepted> results, String stage) {
    return new Lengths(
        problem.result().directory(),
        results.stream()
            .filter(accepted -> accepted.stage().equals(stage))
            .map(accepted -> new Lengths.Run(accepted.attemptId(), accepted.range()))
            .toList());
  }

  private void plan(String name, Factor factor, boolean ofRows) {
    long vectors = ofRows ? factor.rows() : factor.columns();
    double bytes;
    double passSeconds;
    boolean storedWhole;
    if (factor instanceof SparseFactor stored) {
      SparseMatrix sparse = stored.matrix();
      bytes = (double) sparse.bytes();
      passSeconds =
          StandardWorker.readSeconds(sparse.directory(), bytes)
              + (double) sparse.entries() * ENTRY_SECONDS;
      storedWhole = ofRows;
    } else {
      Operand dense = (Operand) factor;
      bytes = Reads.of(dense).bytes(dense.rows(), dense.columns());
      passSeconds =
          Reads.of(dense).seconds(dense.rows(), dense.columns())
              + (double) dense.rows() * (double) dense.columns() * ENTRY_SECONDS;
      storedWhole = dense.rowMajor() == ofRows;
    }
    // Vectors that run across the stored lines make every attempt go through the whole file.
    Pieces pieces =
        Pieces.cut(
            vectors,
            LengthWork.MOST_VECTORS,
            StandardWorker.ATTEMPT_SECONDS + (storedWhole ? 0 : passSeconds / 2),
            VECTOR_SECONDS + passSeconds / (storedWhole ? 1 : 2) / (double) vectors,
            problem.workers());
    tasks.add(
        pieces.task(
            name,
            "lengths",
            new LengthWork(factor, ofRows, problem.type(), problem.result().directory())));
    seconds += pieces.seconds(problem.workers());
    bytesRead += bytes * (double) (storedWhole ? 1 : pieces.count());
  }
}
