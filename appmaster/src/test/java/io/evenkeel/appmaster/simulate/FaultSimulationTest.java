package io.evenkeel.appmaster.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.schedule.Completion;
import io.evenkeel.appmaster.schedule.JobHistory;
import io.evenkeel.appmaster.schedule.Timing;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Random jobs under random faults: lost, silent, slowed and new workers, scaling, new masters, and
 * messages that are late, lost or out of order. After every event, each unit of each job must be
 * either accepted once or in exactly one task.
 */
class FaultSimulationTest {
  private static final int SCHEDULES = 1000;
  private static final double TIME_LIMIT = 20_000;
  private static final List<String> POLICIES =
      List.of("entropy", "entropy", "entropy", "paper", "count", "round-robin", "pull");

  @Test
  void noUnitIsLostAndEachHasOneAcceptedResult() {
    List<JobStatus> jobs =
        LongStream.range(0, SCHEDULES)
            .parallel()
            .mapToObj(FaultSimulationTest::run)
            .flatMap(List::stream)
            .toList();

    long migrations = jobs.stream().mapToLong(JobStatus::migrations).sum();
    long backups = jobs.stream().mapToLong(job -> job.figures().get("backups")).sum();
    long retries = jobs.stream().mapToLong(JobStatus::retries).sum();
    assertThat(List.of(migrations, backups, retries))
        .as("the schedules reach every path")
        .allMatch(count -> count > 100);
  }

  @Test
  void aSeedAlwaysGivesTheSameHistory() {
    assertThat(new Schedule(7).run()).isEqualTo(new Schedule(7).run());
  }

  @Test
  void aNewMasterAdoptsRunningAttemptsAndKeepsFinishedWork() {
    Timing timing = new Timing(2, 0.25, 0, 2, 30);
    SimulatedCluster cluster =
        new SimulatedCluster(
            2, new SimulatedCluster.Links(0.001, 0.5, 0), timing, new SplittableRandom(1));
    cluster.addWorker(1);
    cluster.addWorker(1);
    double[] costs = {10, 10, 10, 10};
    List<Completion> journal = new ArrayList<>();
    Supplier<CompletableFuture<JobStatus>> submit =
        () ->
            cluster.submit(
                "job",
                new TraceJob(costs),
                TraceJob.costing(costs),
                "entropy",
                Policies.named("entropy", 0.98, 0.01, new Random(1)),
                new JobHistory(0, journal, false),
                journal::add);
    var unused = submit.get();
    while (cluster.now() < 15) {
      cluster.runNextEvent();
    }

    cluster.restartMaster();
    CompletableFuture<JobStatus> ending = submit.get();
    while (!ending.isDone()) {
      cluster.runNextEvent();
    }

    assertThat(journal)
        .hasSize(4)
        .allMatch(done -> done.accepted().attemptId().startsWith("attempt_1_"));
    assertThat(cluster.now()).isLessThan(20.1);
  }

  private static List<JobStatus> run(long seed) {
    try {
      return new Schedule(seed).run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ": " + e, e);
    }
  }

  /** Stages of random shapes, and a last one that is emitted when all the others are done. */
  private static final class RandomJob implements Job {
    private final List<Task> first;
    private final Task last;
    private long unitsLeft;

    RandomJob(List<Task> tasks) {
      first = tasks.subList(0, tasks.size() - 1);
      last = tasks.get(tasks.size() - 1);
      unitsLeft = first.stream().mapToLong(task -> task.range().length()).sum();
    }

    @Override
    public List<Task> firstTasks() {
      return first;
    }

    @Override
    public List<Task> onAccepted(Accepted accepted) {
      unitsLeft -= accepted.range().length();
      return unitsLeft == 0 ? List.of(last) : List.of();
    }

    @Override
    public double totalUnitSeconds() {
      return 1;
    }

    @Override
    public Map<String, Long> figures() {
      return Map.of();
    }
  }

  private static final class Schedule {
    private final SplittableRandom random;
    private final SimulatedCluster cluster;
    private final double delay;
    private final List<Submitted> jobs = new ArrayList<>();
    private int wanted;

    private final class Submitted {
      final String id = "job" + jobs.size();
      final String policy = POLICIES.get(random.nextInt(POLICIES.size()));
      final List<Task> tasks = new ArrayList<>();
      final Map<String, Double> errors = new HashMap<>();
      final List<Completion> journal = new ArrayList<>();
      RandomJob job;
      CompletableFuture<JobStatus> ending;

      Submitted() {
        for (int i = random.nextInt(2, 8); i > 0; i--) {
          long units = random.nextBoolean() ? 1 : random.nextLong(2, 200);
          long largest = random.nextLong(Math.max(1, units / 6), units + 1);
          Stage stage =
              new Stage(
                  "s" + i,
                  "t" + random.nextInt(2),
                  new SimulatedWork(0),
                  random.nextDouble(0.3),
                  random.nextDouble(1, 20) / (double) units,
                  random.nextLong(1, largest / 4 + 2),
                  largest,
                  random.nextInt(4) > 0);
          tasks.add(
              new Task(
                  stage,
                  new Range(0, units),
                  random.nextInt(4) > 0 ? List.of() : List.of("worker-" + random.nextInt(1, 5))));
          errors.put(stage.name(), random.nextDouble(0.5, 2));
        }
      }

      void submit() {
        job = new RandomJob(tasks);
        TrueCost cost =
            (stage, range) ->
                errors.get(stage)
                    * tasks.stream()
                        .map(Task::stage)
                        .filter(s -> s.name().equals(stage))
                        .findFirst()
                        .orElseThrow()
                        .size(range.length());
        ending =
            cluster.submit(
                id,
                job,
                cost,
                policy,
                Policies.named(policy, 0.98, 2 * delay, random),
                new JobHistory(0, journal, false),
                journal::add);
      }

      void check() {
        Map<String, List<Range>> ranges = new HashMap<>();
        journal.forEach(
            done ->
                ranges
                    .computeIfAbsent(done.accepted().stage(), stage -> new ArrayList<>())
                    .add(done.accepted().range()));
        cluster
            .scheduler()
            .overview()
            .tasks(id)
            .forEach(
                task ->
                    ranges
                        .computeIfAbsent(task.stage().name(), stage -> new ArrayList<>())
                        .add(task.range()));
        for (Task emitted : job.unitsLeft > 0 ? job.first : tasks) {
          List<Range> parts = ranges.getOrDefault(emitted.stage().name(), new ArrayList<>());
          parts.sort(Comparator.comparingLong(Range::from));
          long next = 0;
          for (Range part : parts) {
            next = part.from() == next ? part.to() : -1;
          }
          if (next != emitted.range().to()) {
            throw new AssertionError(
                id + " " + emitted + " is in the parts " + parts + " at " + cluster.now());
          }
        }
      }
    }

    Schedule(long seed) {
      random = new SplittableRandom(seed);
      delay = Math.pow(10, random.nextDouble(-3, 0));
      wanted = random.nextInt(1, 7);
      Timing timing = new Timing(2, 0.5, random.nextDouble(3), 2, 20);
      cluster =
          new SimulatedCluster(
              wanted, new SimulatedCluster.Links(delay, 1, random.nextDouble(0.2)), timing, random);
      for (int i = random.nextInt(1, 4); i > 0; i--) {
        cluster.after(random.nextDouble(10), this::submit);
      }
      // Silence counts against a task, and a fourth failure would rightly end its job.
      for (int i = random.nextInt(4); i > 0; i--) {
        cluster.after(random.nextDouble(40), () -> withSomeWorker(cluster::silence));
      }
      for (int i = random.nextInt(8); i > 0; i--) {
        cluster.after(random.nextDouble(40), this::disturb);
      }
      replaceWorkers();
    }

    List<JobStatus> run() {
      while (cluster.now() < 10 || !jobs.stream().allMatch(job -> job.ending.isDone())) {
        cluster.runNextEvent();
        jobs.forEach(Submitted::check);
        if (cluster.now() > TIME_LIMIT) {
          throw new AssertionError("The jobs never end");
        }
      }
      List<JobStatus> endings = jobs.stream().map(job -> job.ending.join()).toList();
      assertThat(endings).allMatch(ending -> ending.state() == JobState.SUCCEEDED);
      return endings;
    }

    private void submit() {
      Submitted job = new Submitted();
      jobs.add(job);
      job.submit();
    }

    private void disturb() {
      switch (random.nextInt(4)) {
        case 0 -> withSomeWorker(cluster::kill);
        case 1 -> withSomeWorker(id -> cluster.changeSpeed(id, random.nextDouble(0.1, 1)));
        case 2 -> {
          wanted = random.nextInt(1, 7);
          cluster.scheduler().want(wanted);
        }
        default -> {
          cluster.restartMaster();
          jobs.stream().filter(job -> !job.ending.isDone()).forEach(Submitted::submit);
        }
      }
    }

    private void replaceWorkers() {
      for (int i = cluster.livingWorkers().size(); i < wanted; i++) {
        cluster.addWorker(random.nextDouble(0.3, 2));
      }
      cluster.after(random.nextDouble(1, 6), this::replaceWorkers);
    }

    private void withSomeWorker(Consumer<String> fault) {
      List<String> living = cluster.livingWorkers();
      if (!living.isEmpty()) {
        fault.accept(living.get(random.nextInt(living.size())));
      }
    }
  }
}
