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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one job. Until it is accepted, each unit is in exactly one place: unplaced, in a
 * lane's queue, or in an attempt.
 */
final class JobRun {
  private final JobTicket ticket;
  private final double plannedAt;
  private final Map<String, Equivalent> equivalents = new HashMap<>();

  private final List<Attempt> inDoubt = new ArrayList<>();
  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private final Map<Task, Set<String>> formerOwners = new HashMap<>();
  private final Setbacks setbacks = new Setbacks();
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

  JobRun(JobTicket ticket, JobHistory history, double now) {
    this.ticket = ticket;
    this.plannedAt = now - history.seconds();
    this.chronicler = new Chronicler(plannedAt, now);
    // Only a queue in order of name can find each of many results quickly.
    unplaced =
        history.completions().isEmpty() ? newQueue() : new TaskQueue(this::equivalent, false);
    emit(ticket.job().firstTasks());
    for (Completion completion : history.completions()) {
      Accepted accepted = completion.accepted();
      Task task =
          carve(accepted.stage(), accepted.range())
              .orElseThrow(() -> new IllegalStateException(accepted + " is not part of " + id()));
      accept(task, completion);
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

  Setbacks setbacks() {
    return setbacks;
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
    progressAtStart = shareDone(0);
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
    return prepared && isOpen();
  }

  boolean isComplete() {
    return isLeased() ? finished : unitsLeft == 0;
  }

  boolean isOverdue(double now) {
    return ticket.timeoutSeconds() > 0 && now - plannedAt > ticket.timeoutSeconds();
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

  /** Attempts on workers that have been written off but may still be running them. */
  List<Attempt> inDoubt() {
    return inDoubt;
  }

  List<Attempt> takeInDoubt(String worker) {
    List<Attempt> taken =
        inDoubt.stream().filter(attempt -> attempt.worker().id().equals(worker)).toList();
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
    lanes.putIfAbsent(worker.id(), new Lane(worker, this::newQueue));
    tally.note(worker.identity(), worker.kernel());
    chronicler.joined(worker.identity());
    firstWorker = firstWorker == null ? worker : firstWorker;
    planAgainAtOnce();
  }

  void closeLane(String worker) {
    Lane lane = lanes.remove(worker);
    if (lane != null) {
      lane.queued.all().forEach(this::unplace);
    }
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

  void accept(Task task, Completion completion) {
    unitsLeft -= task.range().length();
    unitSecondsDone += task.range().length() * task.stage().unitSeconds();
    formerOwners.remove(task);
    tally.credit(completion);
    chronicler.accepted(task, completion.worker());
    emit(ticket.job().onAccepted(completion.accepted()));
  }

  /** The job now. Its progress never falls, even when a lost worker's share is done again. */
  JobStatus status(double now, double unitSecondsUnderWay, @Nullable Failure failure) {
    // A leased job's total grows as its client lists.
    progress = Math.max(isLeased() ? 0 : progress, shareDone(unitSecondsUnderWay));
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
        now - plannedAt,
        secondsLeft,
        tally.migrations(),
        tally.retries(),
        tally.withBackups(ticket.job().figures()),
        tally.shares(),
        failure);
  }

  private double shareDone(double unitSecondsUnderWay) {
    double total = ticket.job().totalUnitSeconds();
    return isComplete()
        ? 1
        : total == 0 ? 0 : Math.min(1, (unitSecondsDone + unitSecondsUnderWay) / total);
  }

  private TaskQueue newQueue() {
    // Files arrive in order, so that few are open at once and each is written from front to back.
    return new TaskQueue(this::equivalent, ticket.policy().startsDearestFirst() && !isLeased());
  }

  void emit(List<Task> tasks) {
    for (Task task : tasks) {
      unitsLeft += task.range().length();
      repeatable &= task.stage().repeatable();
      unplace(task);
    }
  }
}
