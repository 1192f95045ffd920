package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.job.Task;
import java.util.List;

/** Asks a job's policy what to change, and changes it. */
final class Balancer {
  /** Bounds one step's work. What is left is planned in the next step. */
  private static final int MOST_ROUNDS = 64;

  private final Roster roster;
  private final Timing timing;

  Balancer(Roster roster, Timing timing) {
    this.roster = roster;
    this.timing = timing;
  }

  void balance(JobRun job, double now) {
    JobLoads loads = new JobLoads(job, roster.all(), now);
    if (loads.workers().isEmpty()) {
      return;
    }
    for (int round = 0; round < MOST_ROUNDS; round++) {
      List<Decision> decisions = job.ticket().policy().plan(loads);
      if (decisions.isEmpty()) {
        job.planAgainAt(now + timing.planInterval());
        return;
      }
      decisions.forEach(decision -> apply(job, decision));
    }
  }

  private void apply(JobRun job, Decision decision) {
    if (decision instanceof Decision.Assign assign) {
      if (!job.unplaced().remove(assign.task())) {
        throw new IllegalStateException(assign + " names a task that has a worker");
      }
      job.place(new Decision.Piece(assign.task(), assign.worker()));
    } else if (decision instanceof Decision.Move move) {
      hand(job, move.task(), move.from(), List.of(new Decision.Piece(move.task(), move.to())));
    } else if (decision instanceof Decision.Split split) {
      if (hand(job, split.task(), split.owner(), split.pieces())) {
        job.place(new Decision.Piece(split.kept(), split.owner()));
      }
    }
  }

  /** Hands over at once what the scheduler holds, and returns true; otherwise asks the worker. */
  private boolean hand(JobRun job, Task task, String owner, List<Decision.Piece> pieces) {
    if (job.lane(owner).orElseThrow().queued.remove(task)) {
      for (Decision.Piece piece : pieces) {
        job.place(piece);
        if (!piece.worker().equals(owner)) {
          job.tally().countMigration();
        }
      }
      return true;
    }
    WorkerState worker = roster.find(owner).orElseThrow();
    worker.attempts().stream()
        .filter(
            attempt -> attempt.job() == job && attempt.task().equals(task) && attempt.canYield())
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(owner + " cannot give up " + task))
        .promise(pieces);
    worker.markOrdersChanged();
    return false;
  }
}
