package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.chronicle.Chronicler;
import io.evenkeel.common.chronicle.Migration;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tasks of one job. Until it is accepted, each unit is in exactly one place: waiting for the
 * journal, unplaced, in a lane's queue, or in an attempt.
 */
final class JobRun {
  private static final Logger LOG = LoggerFactory.getLogger(JobRun.class);

  private final JobTicket ticket;
  private final DoubleSupplier wallClock;
  private final double plannedAtWallTime;
  private final GroupCommit journal;
  private final Set<Task> awaitingJournal = new LinkedHashSet<>();
  private final Set<WorkerState> excluded = new HashSet<>();
  private final Map<String, Equivalent> equivalents = new HashMap<>();

  private final List<Attempt> inDoubt = new ArrayList<>();
  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private final Map<Task, Set<String>> formerOwners = new HashMap<>();
  private final FailureTracker failures = new FailureTracker();
  private final JobTally tally = new JobTally();
  private final Chronicler chronicler;
  private final CompletableFuture<JobStatus> ending = new CompletableFuture<>();

  private TaskQueue unplaced;
  private JobState state = JobState.WAITING;
  private boolean repeatable = true;
  private boolean prepared;
  private boolean finished;
  private long unitsLeft;
  private double unitSecondsDone;
  private double progress;
  private double planAt;
  private double startedAt = Double.NaN;
  private double progressAtStart;
  private @Nullable WorkerState firstWorker;
  private @Nullable Failure fault;

  JobRun(JobTicket ticket, JobHistory history, Scheduler.Setup setup, double now) {
    this.ticket = ticket;
    this.wallClock = setup.clockSeconds();
    this.plannedAtWallTime = wallClock.getAsDouble() - history.seconds();
    this.journal = new GroupCommit(ticket.lifecycle(), setup.ownThread());
    this.chronicler = new Chronicler(now - history.seconds(), now);
    // Only a queue in order of name can find each of many results quickly.
    this.unplaced = new TaskQueue(this::equivalent, false);
    guard(() -> replay(history));
  }

  private void replay(JobHistory history) {
    if (history.completions().isEmpty()) {
      unplaced = newQueue();
    }
    emit(ticket.job().firstTasks());
    for (Completion completion : history.completions()) {
      Accepted accepted = completion.accepted();
      Task task =
          carve(accepted.stage(), accepted.range())
              .orElseThrow(() -> new IllegalStateException(accepted + " is not part of " + id()));
      emit(credit(task, completion));
    }
    if (!history.completions().isEmpty()) {
      List<Task> left = unplaced.all();
      unplaced = newQueue();
      left.forEach(unplaced::add);
    }
  }

  String id() {
    return ticket.id();
  }

  JobTicket ticket() {
    return ticket;
  }

  JobState state() {
    return state;
  }

  JobTally tally() {
    return tally;
  }

  Chronicler chronicler() {
    return chronicler;
  }

  FailureTracker failures() {
    return failures;
  }

  GroupCommit journal() {
    return journal;
  }

  /** Runs code that calls the job's planner or policy. What it throws is this job's fault alone. */
  void guard(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | Error e) {
      if (fault == null) {
        LOG.error("{} cannot be scheduled", id(), e);
        fault = Failure.of(e).prefixed("The job could not be scheduled");
      }
    }
  }

  /** Why the job cannot go on, if its own code has thrown or its journal stays unwritable. */
  Optional<Failure> fault(double now) {
    return fault == null ? journal.lastingFailure(now) : Optional.of(fault);
  }

  CompletableFuture<JobStatus> ending() {
    return ending;
  }

  void become(JobState next) {
    if (!state.canBecome(next)) {
      throw new IllegalStateException("Job " + id() + " cannot go from " + state + " to " + next);
    }
    state = next;
  }

  /** Its first task has been sent. */
  void start(double now) {
    become(JobState.RUNNING);
    startedAt = now;
    guard(() -> progressAtStart = shareDone(0));
  }

  double slowdownOn(WorkerState worker) {
    return worker == firstWorker ? ticket.slowdown() : 1;
  }

  void markPrepared() {
    prepared = true;
  }

  /** Whether it does no harm to start a task that may still be running elsewhere. */
  boolean toleratesOverlap() {
    return repeatable || isLeased();
  }

  boolean isLeased() {
    return ticket.job().isLeased();
  }

  /** The client of a leased job wants nothing more. */
  void markFinished() {
    finished = true;
  }

  /** Whether it can still be cancelled. */
  boolean isOpen() {
    return state == JobState.WAITING || state == JobState.RUNNING;
  }

  boolean isRunnable() {
    return prepared && isOpen() && fault == null;
  }

  boolean isComplete() {
    return isLeased() ? finished : unitsLeft == 0;
  }

  boolean isOverdue() {
    return ticket.timeoutSeconds() > 0 && wallSeconds() > ticket.timeoutSeconds();
  }

  /** Its age as its user sees it, which includes the scheduler's pauses. */
  private double wallSeconds() {
    return wallClock.getAsDouble() - plannedAtWallTime;
  }

  boolean needsPlanning(double now) {
    return now >= planAt;
  }

  void planAgainAt(double time) {
    planAt = time;
  }

  void planAgainAtOnce() {
    planAt = Double.NEGATIVE_INFINITY;
  }

  Equivalent equivalent(Stage stage) {
    return equivalents.computeIfAbsent(stage.type(), type -> new Equivalent());
  }

  double noise() {
    return equivalents.values().stream().mapToDouble(Equivalent::noise).max().orElse(0);
  }

  double cost(Task task) {
    return task.size() * equivalent(task.stage()).value();
  }

  TaskQueue unplaced() {
    return unplaced;
  }

  Collection<Task> awaitingJournal() {
    return awaitingJournal;
  }

  /** Attempts on workers that have been written off but may still be running them. */
  List<Attempt> inDoubt() {
    return inDoubt;
  }

  List<Attempt> takeInDoubt(Predicate<Attempt> which) {
    List<Attempt> taken = inDoubt.stream().filter(which).toList();
    inDoubt.removeAll(taken);
    return taken;
  }

  Collection<Lane> lanes() {
    return lanes.values();
  }

  Optional<Lane> lane(String worker) {
    return Optional.ofNullable(lanes.get(worker));
  }

  void openLane(WorkerState worker) {
    guard(() -> lanes.putIfAbsent(worker.id(), new Lane(worker, this::newQueue)));
    tally.note(worker.identity(), worker.kernel());
    chronicler.joined(worker.identity());
    firstWorker = firstWorker == null ? worker : firstWorker;
    planAgainAtOnce();
  }

  void closeLane(String worker) {
    Lane lane = lanes.remove(worker);
    if (lane != null) {
      guard(() -> lane.queued.all().forEach(this::unplace));
    }
  }

  /** Closes the lanes of the workers on which this job keeps failing, and reopens them in time. */
  void excludeFailingWorkers(Roster roster, double now) {
    if (excluded.isEmpty() && !failures.isAnyFailing()) {
      return;
    }
    List<WorkerState> staying = roster.staying();
    Set<WorkerState> failing = new HashSet<>(failures.excluded(staying, now));
    for (WorkerState worker : staying) {
      if (failing.contains(worker)) {
        if (lanes.containsKey(worker.id())) {
          LOG.warn(
              "{} keeps failing on {} of {}, which gets none of its tasks for a while",
              id(),
              worker.id(),
              worker.identity().host());
          closeLane(worker.id());
        }
      } else if (excluded.contains(worker)) {
        openLane(worker);
      }
    }
    excluded.clear();
    excluded.addAll(failing);
  }

  void unplace(Task task) {
    unplaced.add(task);
    planAgainAtOnce();
  }

  /** Queues a piece on its worker or, if that has gone meanwhile, leaves it to the policy. */
  void place(Decision.Piece piece) {
    place(piece, TaskQueue::add);
  }

  /** The same for another worker's tail. One that is slowing down gives up several in a row. */
  void placeTail(Decision.Piece piece) {
    place(piece, TaskQueue::join);
  }

  private void place(Decision.Piece piece, BiConsumer<TaskQueue, Task> queueing) {
    lane(piece.worker())
        .ifPresentOrElse(
            lane -> {
              queueing.accept(lane.queued, lane.here(piece.task()));
              lane.worker.wake();
            },
            () -> unplace(piece.task()));
  }

  void countMigrations(
      String owner, List<Decision.Piece> pieces, Migration.Reason reason, double now) {
    for (Decision.Piece piece : pieces) {
      if (!piece.worker().equals(owner)) {
        tally.countMigration();
        formerOwners.computeIfAbsent(piece.task(), task -> new HashSet<>()).add(owner);
        chronicler.migrated(piece.task(), owner, piece.worker(), reason, now);
      }
    }
  }

  boolean hasLeft(Task task, String worker) {
    return formerOwners.getOrDefault(task, Set.of()).contains(worker);
  }

  void expect(Decision.Piece piece) {
    lane(piece.worker()).ifPresent(lane -> lane.expected.add(lane.here(piece.task())));
  }

  void stopExpecting(Decision.Piece piece) {
    lane(piece.worker()).ifPresent(lane -> lane.expected.remove(lane.here(piece.task())));
  }

  /** Takes a range out of whichever queue holds it. */
  Optional<Task> carve(String stage, Range range) {
    Optional<Task> task = unplaced.carve(stage, range);
    for (Iterator<Lane> others = lanes.values().iterator(); task.isEmpty() && others.hasNext(); ) {
      task = others.next().queued.carve(stage, range);
    }
    return task;
  }

  /**
   * The tasks that a result makes possible wait until it is in the journal. So whatever a new
   * master finds on a worker is part of the plan that it replays.
   */
  void accept(Task task, Completion completion) {
    guard(
        () -> {
          List<Task> next = List.copyOf(credit(task, completion));
          if (!next.isEmpty()) {
            next.forEach(this::count);
            awaitingJournal.addAll(next);
            journal.whenDurable(() -> guard(() -> next.forEach(this::release)));
          }
        });
  }

  private void release(Task task) {
    awaitingJournal.remove(task);
    unplace(task);
  }

  private List<Task> credit(Task task, Completion completion) {
    unitsLeft -= task.range().length();
    unitSecondsDone += task.range().length() * task.stage().unitSeconds();
    formerOwners.remove(task);
    tally.credit(completion);
    chronicler.accepted(task, completion.worker());
    return ticket.job().onAccepted(completion.accepted());
  }

  /** The job now. Its progress never falls, even when a lost worker's share is done again. */
  JobStatus status(double now, double unitSecondsUnderWay, @Nullable Failure failure) {
    // A leased job's total grows as its client lists.
    guard(() -> progress = Math.max(isLeased() ? 0 : progress, shareDone(unitSecondsUnderWay)));
    Map<String, Long> figures = new HashMap<>();
    guard(() -> figures.putAll(Map.copyOf(ticket.job().figures())));
    double gained = progress - progressAtStart;
    Double secondsLeft =
        state == JobState.RUNNING && gained > 0
            ? (now - startedAt) * (1 - progress) / gained
            : null;
    return new JobStatus(
        id(),
        ticket.description(),
        ticket.policyName(),
        state,
        progress,
        wallSeconds(),
        secondsLeft,
        tally.migrations(),
        tally.retries(),
        tally.withBackups(figures),
        tally.shares(),
        failure);
  }

  private double shareDone(double unitSecondsUnderWay) {
    double total = ticket.job().totalUnitSeconds();
    return isComplete() && fault == null
        ? 1
        : total == 0 ? 0 : Math.min(1, (unitSecondsDone + unitSecondsUnderWay) / total);
  }

  private TaskQueue newQueue() {
    // Files arrive in order, so that few are open at once and each is written from front to back.
    return new TaskQueue(this::equivalent, ticket.policy().startsDearestFirst() && !isLeased());
  }

  void emit(List<Task> tasks) {
    for (Task task : tasks) {
      count(task);
      unplace(task);
    }
  }

  private void count(Task task) {
    unitsLeft += task.range().length();
    repeatable &= task.stage().repeatable();
  }
}
