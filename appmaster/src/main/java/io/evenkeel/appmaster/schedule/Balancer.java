package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.job.Task;
import java.util.List;

/** Asks a job's policy what to change, and changes it. */
final class Balancer {
  /** These bound one step's work. What is left is planned in the next step. */
  private static final int MOST_ROUNDS = 64;

  private static final int MOST_VISITS = 4096;

  private final Dispatcher dispatcher;
  private final TransferLoads transfers;
  private final Timing timing;

  Balancer(Dispatcher dispatcher, TransferLoads transfers, Timing timing) {
    this.dispatcher = dispatcher;
    this.transfers = transfers;
    this.timing = timing;
  }

  void balance(JobRun job, double now) {
    if (job.lanes().isEmpty()) {
      return;
    }
    JobLoads loads = new JobLoads(job, transfers, now);
    int visits = 0;
    for (int round = 0; round < MOST_ROUNDS && visits < MOST_VISITS; round++) {
      List<Decision> decisions = job.ticket().policy().plan(loads);
      if (decisions.isEmpty()) {
        job.planAgainAt(now + timing.planInterval());
        return;
      }
      decisions.forEach(decision -> apply(job, decision, now));
      visits += loads.workers().size() + decisions.size();
    }
  }

  private void apply(JobRun job, Decision decision, double now) {
    if (decision instanceof Decision.Assign assign) {
      takeUnplaced(job, assign.task());
      job.place(new Decision.Piece(assign.task(), assign.worker()));
    } else if (decision instanceof Decision.Divide divide) {
      takeUnplaced(job, divide.task());
      divide.pieces().forEach(job::unplace);
    } else if (decision instanceof Decision.Move move) {
      hand(job, move.task(), move.from(), List.of(new Decision.Piece(move.task(), move.to())));
    } else if (decision instanceof Decision.Split split) {
      if (hand(job, split.task(), split.owner(), split.pieces())) {
        job.place(new Decision.Piece(split.kept(), split.owner()));
      }
    } else if (decision instanceof Decision.BackUp backUp) {
      Lane helper = job.lane(backUp.helper()).orElseThrow();
      attempt(job, backUp.task(), backUp.owner())
          .backUpWith(dispatcher.send(job, helper, helper.here(backUp.task()), now));
      job.tally().countBackup();
    }
  }

  private static void takeUnplaced(JobRun job, Task task) {
    if (!job.unplaced().remove(task)) {
      throw new IllegalStateException("Task " + task + " has a worker already");
    }
  }

  /** Hands over at once what the scheduler holds, and returns true; otherwise asks the worker. */
  private static boolean hand(JobRun job, Task task, String owner, List<Decision.Piece> pieces) {
    if (!job.lane(owner).orElseThrow().queued.remove(task)) {
      attempt(job, task, owner).promise(pieces);
      return false;
    }
    for (Decision.Piece piece : pieces) {
      job.place(piece);
      if (!piece.worker().equals(owner)) {
        job.tally().countMigration();
      }
    }
    return true;
  }

  private static Attempt attempt(JobRun job, Task task, String owner) {
    return job.lane(owner).orElseThrow().worker.attemptsOf(job).stream()
        .filter(attempt -> attempt.task().equals(task) && attempt.isUndisturbed())
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(owner + " is not free to give up " + task));
  }
}
