package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.common.chronicle.Migration;
import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Asks a job's policy what to change, changes it, and notes what that did to the balance. */
final class Balancer {
  /** These bound one step's work. What is left is planned in the next step. */
  private static final int MOST_ROUNDS = 64;

  private static final int MOST_VISITS = 1500;

  /** A task, or its tail, that leaves its owner. */
  private record Handover(Task task, String owner, List<Decision.Piece> pieces) {
    static Handover of(Decision.Move move) {
      return new Handover(
          move.task(), move.from(), List.of(new Decision.Piece(move.task(), move.to())));
    }
  }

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
    boolean sampling = job.chronicler().isSampleDue(now);
    long migrationsBefore = job.tally().migrations();
    // Until every task has a worker, the loads say little.
    boolean sampledBefore = sampling && job.unplaced().isEmpty();
    if (sampledBefore) {
      job.chronicler().sample(loads.workers(), migrationsBefore, now);
    }
    boolean changed = decide(job, loads, now);
    if (sampling && (changed || !sampledBefore)) {
      job.chronicler().sample(loads.workers(), job.tally().migrations(), now);
    }
  }

  /** Returns whether the policy wanted any change. */
  private boolean decide(JobRun job, JobLoads loads, double now) {
    LoadMeter meter = new LoadMeter(loads);
    int visits = 0;
    for (int round = 0; round < MOST_ROUNDS && visits < MOST_VISITS; round++) {
      List<Decision> decisions = job.ticket().policy().plan(loads);
      if (decisions.isEmpty()) {
        job.planAgainAt(now + timing.planInterval());
        return round > 0;
      }
      decisions.forEach(decision -> apply(job, decision, meter, now));
      visits += loads.workers().size() + decisions.size();
    }
    return true;
  }

  private void apply(JobRun job, Decision decision, LoadMeter meter, double now) {
    if (decision instanceof Decision.Assign assign) {
      takeUnplaced(job, assign.task());
      job.place(new Decision.Piece(assign.task(), assign.worker()));
    } else if (decision instanceof Decision.Divide divide) {
      takeUnplaced(job, divide.task());
      divide.pieces().forEach(job::unplace);
    } else if (decision instanceof Decision.Move move) {
      migrate(job, Migration.Remedy.MOVE, List.of(Handover.of(move)), meter, now);
    } else if (decision instanceof Decision.Swap swap) {
      migrate(
          job, Migration.Remedy.SWAP, swap.moves().stream().map(Handover::of).toList(), meter, now);
    } else if (decision instanceof Decision.Split split) {
      Handover tail = new Handover(split.task(), split.owner(), split.pieces());
      migrate(job, Migration.Remedy.SPLIT, List.of(tail), meter, now);
    } else if (decision instanceof Decision.BackUp backUp) {
      backUp(job, backUp, meter, now);
    }
  }

  private static void takeUnplaced(JobRun job, Task task) {
    if (!job.unplaced().remove(task)) {
      throw new IllegalStateException("Task " + task + " has a worker already");
    }
  }

  /**
   * What the scheduler holds moves at once. A worker is asked, and it counts when that confirms.
   */
  private static void migrate(
      JobRun job, Migration.Remedy remedy, List<Handover> handovers, LoadMeter meter, double now) {
    List<String> concerned = new ArrayList<>();
    for (Handover handover : handovers) {
      concerned.add(handover.owner());
      handover.pieces().forEach(piece -> concerned.add(piece.worker()));
    }
    IdentityHashMap<Handover, Attempt> asked = new IdentityHashMap<>();
    Migration.Reason reason =
        meter.measure(
            remedy,
            concerned,
            () ->
                handovers.forEach(
                    handover -> hand(job, handover).ifPresent(held -> asked.put(handover, held))));
    for (Handover handover : handovers) {
      Attempt held = asked.get(handover);
      if (held != null) {
        held.explainPromise(reason);
      } else {
        job.countMigrations(handover.owner(), handover.pieces(), reason, now);
      }
    }
  }

  /** Returns the attempt whose worker had to be asked, if the task had been sent already. */
  private static Optional<Attempt> hand(JobRun job, Handover handover) {
    Task task = handover.task();
    if (!job.lane(handover.owner()).orElseThrow().queued.remove(task)) {
      Attempt held = attempt(job, task, handover.owner());
      held.promise(handover.pieces());
      return Optional.of(held);
    }
    handover.pieces().forEach(job::place);
    long cut = handover.pieces().get(0).task().range().from();
    if (cut > task.range().from()) {
      job.place(new Decision.Piece(task.part(task.range().from(), cut), handover.owner()));
    }
    return Optional.empty();
  }

  private void backUp(JobRun job, Decision.BackUp backUp, LoadMeter meter, double now) {
    Lane helper = job.lane(backUp.helper()).orElseThrow();
    Attempt late = attempt(job, backUp.task(), backUp.owner());
    Migration.Reason both =
        meter.measure(
            Migration.Remedy.BACKUP,
            List.of(backUp.owner(), backUp.helper()),
            () ->
                late.backUpWith(
                    dispatcher.start(job, helper.worker, helper.here(backUp.task()), now)));
    // The owner keeps its load, but the job no longer waits for it.
    float finish = (float) WorkerState.secondsLeft(helper.worker.inSlotsOf(job), now);
    Migration.Reason reason =
        new Migration.Reason(
            both.remedy(),
            (float) late.secondsLeft(now),
            finish,
            both.entropyBefore(),
            both.entropyAfter());
    job.tally().countBackup();
    job.chronicler().migrated(backUp.task(), backUp.owner(), backUp.helper(), reason, now);
  }

  private static Attempt attempt(JobRun job, Task task, String owner) {
    return job.lane(owner).orElseThrow().worker.attemptsOf(job).stream()
        .filter(attempt -> attempt.task().equals(task) && attempt.isUndisturbed())
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(owner + " is not free to give up " + task));
  }
}
