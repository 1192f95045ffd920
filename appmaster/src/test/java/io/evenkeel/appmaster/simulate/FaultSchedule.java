package io.evenkeel.appmaster.simulate;

import io.evenkeel.appmaster.schedule.SchedulerTiming;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** A few random jobs on a random cluster under random faults, all drawn from one seed. */
final class FaultSchedule implements ClusterObserver {
  private static final double TIME_LIMIT = 20_000;
  private static final double FAULT_SECONDS = 40;
  private static final double SILENCE = 20;
  private static final int STEPS_PER_CHECK = 8;
  private static final String BAD_HOST = "host-0";
  private static final String HOST_ERROR = "read-only file system";
  private static final String OUT_OF_TRIES = " times, last on ";

  private final SplittableRandom random;
  private final FaultyCluster cluster;
  private final double delay;
  private final boolean hasBadHost;
  private final List<RandomJob> jobs = new ArrayList<>();
  private final Set<String> stalled = new HashSet<>();
  private final Set<String> released = new HashSet<>();
  private int wanted;
  private int transientFaults;
  private long steps;
  private double steppedAt;
  private boolean over;

  FaultSchedule(long seed) {
    random = new SplittableRandom(seed);
    delay = Math.pow(10, random.nextDouble(-3, 0));
    wanted = random.nextInt(1, 7);
    hasBadHost = random.nextInt(4) == 0;
    cluster =
        new FaultyCluster(
            wanted,
            new FaultyCluster.Network(delay, 1, random.nextDouble(0.2)),
            new SchedulerTiming(2, 0.5, random.nextDouble(3), 2, SILENCE, 2),
            random,
            this);
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      cluster.after(random.nextDouble(10), () -> cluster.callMaster(this::submit));
    }
    // Each of these can cost a task a try, as can the bad host, and a fourth would end its job.
    for (int i = random.nextInt(hasBadHost ? 2 : 4); i > 0; i--) {
      inject(this::costATry);
    }
    for (int i = random.nextInt(10); i > 0; i--) {
      inject(this::disturb);
    }
    replaceWorkers();
  }

  /** Runs every job to its end, and then sees that no worker is kept for nothing. */
  List<RandomJob> run() {
    // A paused master may have a submission among its pending events, so its steps count and not
    // the time.
    while (steppedAt < FAULT_SECONDS || !jobs.stream().allMatch(RandomJob::hasEnded)) {
      runNextEvent("The jobs never end");
    }
    over = true;
    cluster.callMaster(() -> cluster.scheduler().setWantedWorkers(0));
    while (!cluster.livingWorkers().isEmpty()) {
      runNextEvent("A worker is never released");
    }
    return jobs;
  }

  @Override
  public Optional<Failure> onStart(WorkerIdentity worker, AttemptOrder order) {
    return job(order).onStart(order).or(() -> refusal(worker));
  }

  @Override
  public Optional<Failure> onFinish(WorkerIdentity worker, AttemptOrder order, Range range) {
    return job(order)
        .onFinish(
            worker.id(),
            order.stage(),
            range,
            earlier -> !released.contains(earlier) && !cluster.livingWorkers().contains(earlier));
  }

  @Override
  public void onRelease(String workerId) {
    if (cluster.livingWorkers().contains(workerId)) {
      released.add(workerId);
    }
  }

  @Override
  public void onDiscard(String workerId) {
    if (!stalled.contains(workerId) && cluster.livingWorkers().contains(workerId)) {
      throw new AssertionError(workerId + " is healthy, but was discarded");
    }
  }

  @Override
  public void afterStep() {
    steppedAt = cluster.now();
    // A unit that is lost or doubled stays so, and this check is most of a schedule's time.
    if (++steps % STEPS_PER_CHECK == 0) {
      jobs.forEach(RandomJob::checkUnits);
    }
    if (hasBadHost
        && jobs.stream().anyMatch(job -> !job.hasEnded() && !job.isExcused(OUT_OF_TRIES))
        && hasOnlyBadWorkers()) {
      jobs.forEach(job -> job.excuse(OUT_OF_TRIES));
    }
  }

  private boolean hasOnlyBadWorkers() {
    List<WorkerStatus> staying =
        cluster.scheduler().view().workers().stream().filter(worker -> !worker.leaving()).toList();
    return !staying.isEmpty()
        && staying.stream().allMatch(worker -> worker.host().equals(BAD_HOST));
  }

  private void runNextEvent(String otherwise) {
    cluster.runNextEvent();
    if (cluster.now() > TIME_LIMIT) {
      throw new AssertionError(otherwise);
    }
  }

  private void submit() {
    jobs.add(new RandomJob("job" + jobs.size(), cluster, random, 2 * delay, this::refusal));
  }

  private RandomJob job(AttemptOrder order) {
    return jobs.stream().filter(job -> job.id.equals(order.job())).findFirst().orElseThrow();
  }

  private Optional<Failure> refusal(WorkerIdentity worker) {
    if (hasBadHost && worker.host().equals(BAD_HOST)) {
      return Optional.of(new Failure(Failure.Kind.TRANSIENT, HOST_ERROR, null, null));
    }
    if (transientFaults > 0) {
      transientFaults--;
      return Optional.of(new Failure(Failure.Kind.TRANSIENT, "connection reset", null, null));
    }
    return Optional.empty();
  }

  private void inject(Runnable fault) {
    cluster.after(random.nextDouble(FAULT_SECONDS), fault);
  }

  private void costATry() {
    switch (random.nextInt(3)) {
      case 0 -> transientFaults++;
      case 1 -> stallSomeWorker(cluster::silence);
      default -> stallSomeWorker(id -> cluster.pauseWorker(id, SILENCE + random.nextDouble(-5, 8)));
    }
  }

  private void stallSomeWorker(Consumer<String> fault) {
    withSomeWorker(fault.andThen(stalled::add));
  }

  private void disturb() {
    switch (random.nextInt(12)) {
      case 0 -> withSomeWorker(cluster::kill);
      case 1 -> withSomeWorker(id -> cluster.changeSpeed(id, random.nextDouble(0.1, 1)));
      case 2 -> cluster.callMaster(this::scale);
      case 3 -> withSomeWorker(this::preempt);
      case 4 -> withSomeWorker(id -> cluster.pauseWorker(id, random.nextDouble(2)));
      case 5 -> cluster.pauseMaster(random.nextDouble(3 * SILENCE));
      case 6 -> beginJournalOutage();
      case 7 -> cluster.callMaster(this::cancelSomeJob);
      case 8 -> {
        restartMaster();
        cluster.after(random.nextDouble(5), this::restartMaster);
      }
      default -> restartMaster();
    }
  }

  private void scale() {
    wanted = random.nextInt(1, 7);
    cluster.scheduler().setWantedWorkers(wanted);
  }

  private void preempt(String workerId) {
    cluster.callMaster(() -> cluster.scheduler().drain(workerId));
    addWorker();
  }

  private void beginJournalOutage() {
    double seconds = random.nextDouble(15);
    for (RandomJob job : jobs) {
      job.lifecycle.beginOutage(seconds);
      // Results wait it out, but the intent to commit does not.
      job.excuse(SimulatedLifecycle.JOURNAL_ERROR);
    }
  }

  private void cancelSomeJob() {
    if (!jobs.isEmpty() && random.nextBoolean()) {
      jobs.get(random.nextInt(jobs.size())).cancel();
    }
  }

  private void restartMaster() {
    if (!over) {
      cluster.restartMaster(random.nextDouble(6));
      jobs.forEach(RandomJob::recover);
    }
  }

  private void replaceWorkers() {
    if (!over) {
      for (int i = cluster.livingWorkers().size(); i < wanted; i++) {
        addWorker();
      }
      cluster.after(random.nextDouble(1, 6), this::replaceWorkers);
    }
  }

  private void addWorker() {
    cluster.addWorker(random.nextDouble(0.3, 2), "host-" + random.nextInt(4));
  }

  private void withSomeWorker(Consumer<String> fault) {
    List<String> living = cluster.livingWorkers();
    if (!living.isEmpty()) {
      fault.accept(living.get(random.nextInt(living.size())));
    }
  }
}
