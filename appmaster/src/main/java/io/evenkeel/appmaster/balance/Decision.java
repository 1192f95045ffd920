package io.evenkeel.appmaster.balance;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import java.util.List;

/** One change that a policy wants. */
public sealed interface Decision {
  /** Puts a task that has no worker into a worker's queue. */
  record Assign(Task task, String worker) implements Decision {}

  /** Replaces a task that has no worker by consecutive pieces, which have none either. */
  record Divide(Task task, List<Task> pieces) implements Decision {}

  /** Starts a second attempt at a running task. The first result counts. */
  record Speculate(Task task, String owner, String helper) implements Decision {}

  /** Moves a task that has not started. One that was sent already is recalled first. */
  record Move(Task task, String from, String to) implements Decision {}

  /** Moves between two workers that help only together. */
  record Swap(List<Move> moves) implements Decision {}

  /**
   * Cuts a task, which may be running, into consecutive pieces. The owner keeps what comes before
   * the first piece.
   */
  record Split(Task task, String owner, List<Placement> pieces) implements Decision {
    public Split {
      pieces = List.copyOf(pieces);
      long end = task.range().to();
      for (int i = pieces.size() - 1; i >= 0; i--) {
        Range piece = pieces.get(i).task().range();
        end = piece.to() == end ? piece.from() : -1;
      }
      if (pieces.isEmpty() || end <= task.range().from()) {
        throw new IllegalArgumentException(pieces + " are not the tail of " + task);
      }
    }
  }

  /** Part of a task, and the worker that is to run it. */
  record Placement(Task task, String worker) {}
}
