package io.evenkeel.appmaster.schedule;

import static io.evenkeel.appmaster.schedule.SchedulerFixture.rows;
import static io.evenkeel.appmaster.schedule.SchedulerFixture.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.balance.Decision.Move;
import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.AttemptQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each policy's rule, seen through the real scheduler's view. */
class PolicyTest {
  @Test
  void paperMakesTheMovesOfTheWorkedExample() {
    Task[] tasks = {
      task("a", 40),
      task("b", 25),
      task("c", 15),
      task("d", 9),
      task("e", 1),
      task("f", 20),
      task("g", 5),
      task("h", 5)
    };
    SchedulerFixture.Script script =
        new SchedulerFixture.Script(Policies.named("paper", 0.98, 2, new SplittableRandom(1)))
            .assign(0, Arrays.copyOf(tasks, 5))
            .assign(1, tasks[5])
            .assign(2, tasks[6])
            .assign(3, tasks[7]);
    SchedulerFixture fixture = new SchedulerFixture(4);

    fixture.submit("job", script, tasks);

    assertThat(script.made)
        .containsExactly(
            new Move(tasks[1], "w0", "w2"),
            new Move(tasks[2], "w0", "w3"),
            new Move(tasks[3], "w0", "w1"));
    assertThat(fixture.loads()).containsExactly(41.0, 29.0, 30.0, 20.0);
  }

  @Test
  void paperLeavesAJobWholeWhileTheClusterIsEven() {
    SchedulerFixture fixture = new SchedulerFixture(1);

    fixture.submit("job", SchedulerFixture.policy("paper"), rows(1000, 1000));

    assertThat(fixture.scheduler.view().tasks("job")).containsExactly(rows(1000, 1000));
  }

  @Test
  void paperMovesNothingNearTheEnd() {
    Task[] crumbs = {task("a", 1), task("b", 1), task("c", 1), task("d", 1)};
    SchedulerFixture fixture = new SchedulerFixture(2);

    fixture.submit("job", Policies.named("paper", 0.98, 2, new SplittableRandom(1)), crumbs);

    assertThat(fixture.loads()).containsExactly(4.0, 0.0);
  }

  @ParameterizedTest
  @CsvSource({
    "paper,2",
    "paper,3",
    "paper,7",
    "entropy,2",
    "entropy,3",
    "entropy,7",
    "entropy,100"
  })
  void oneTaskIsSplitUntilTheLoadIsEvenAndThenNothingMoreMoves(String policy, int workers) {
    SchedulerFixture.Script script = new SchedulerFixture.Script(SchedulerFixture.policy(policy));
    SchedulerFixture fixture = new SchedulerFixture(workers);

    fixture.submit("job", script, rows(100_000, 100_000));

    assertThat(Entropy.of(fixture.loads().stream().mapToDouble(load -> load).toArray()).evenness())
        .isGreaterThanOrEqualTo(0.98);
    script.made.clear();
    fixture.pass(2);
    assertThat(script.made).isEmpty();
  }

  @Test
  void entropyCutsOneTallStripeForEachWorker() {
    SchedulerFixture fixture = new SchedulerFixture(3);

    fixture.submit("job", SchedulerFixture.policy("entropy"), rows(9000, 3000));

    assertThat(fixture.scheduler.view().tasks("job"))
        .extracting(task -> task.range().length())
        .containsExactly(3000L, 3000L, 3000L);
  }

  @Test
  void entropyActsOnAStragglerThatLeavesEvennessAboveTheThreshold() {
    SchedulerFixture fixture = new SchedulerFixture(64);
    SchedulerFixture.Script script =
        new SchedulerFixture.Script(SchedulerFixture.policy("entropy"));
    List<Task> tasks = new ArrayList<>();
    for (int i = 0; i < 65 * 100; i++) {
      tasks.add(task("t" + i, 1));
    }
    Policy doubleLoadOnOne =
        loads ->
            loads.unassigned(1).isEmpty()
                ? script.plan(loads)
                : IntStream.range(0, tasks.size())
                    .<Decision>mapToObj(i -> new Decision.Assign(tasks.get(i), "w" + i / 100 % 64))
                    .toList();

    fixture.submit("job", doubleLoadOnOne, tasks.toArray(Task[]::new));
    IntStream.range(0, 5).forEach(step -> fixture.pass(0));

    assertThat(Collections.max(fixture.loads())).isLessThan(104);
  }

  @Test
  void entropySwapsWhereNoMoveHelps() {
    Task[] tasks = {task("a", 8), task("b", 7), task("c", 6), task("d", 5)};
    SchedulerFixture fixture = new SchedulerFixture(2);

    fixture.submit(
        "job",
        new SchedulerFixture.Script(SchedulerFixture.policy("entropy"))
            .assign(0, tasks[0], tasks[1])
            .assign(1, tasks[2], tasks[3]),
        tasks);

    assertThat(fixture.loads()).containsExactly(13.0, 13.0);
  }

  @Test
  void entropyTakesRowsFromASlowRunningTaskAndCountsThemWhileTheyAreOnTheirWay() {
    SchedulerFixture.Script script =
        new SchedulerFixture.Script(SchedulerFixture.policy("entropy"));
    SchedulerFixture fixture = new SchedulerFixture(2);
    fixture.submit("job", script, rows(200, 100));
    AttemptQueue.Entry slow = fixture.worker(0).start();
    AttemptQueue.Entry quick = fixture.worker(1).start();
    script.made.clear();

    fixture.now = 20;
    slow.progress(0.05);
    quick.progress(0.2);
    fixture.scheduler.onReport(fixture.worker(0).nextReport());
    fixture.worker(1).report();

    assertThat(script.made).singleElement().isInstanceOf(Decision.Split.class);
    fixture.pass(2);
    assertThat(script.made).as("with the split unconfirmed").hasSize(1);
    assertThat(fixture.status("job").migrations()).as("only the first split").isEqualTo(1);
    fixture.worker(0).applyOrders().report();
    // 3.8 k = 80 + (100 - k) at k = 37.5
    assertThat(slow.range().length()).isBetween(35L, 40L);
    assertThat(fixture.status("job").migrations()).isEqualTo(2);
  }

  @Test
  void entropyDoesNotSplitOnTheSpeedsOfAColdStart() {
    SchedulerFixture.Script script =
        new SchedulerFixture.Script(SchedulerFixture.policy("entropy"));
    SchedulerFixture fixture = new SchedulerFixture(2);
    fixture.submit("job", script, rows(200, 100));
    AttemptQueue.Entry colder = fixture.worker(0).start();
    AttemptQueue.Entry warmer = fixture.worker(1).start();
    script.made.clear();

    fixture.now = 5;
    colder.progress(0.002);
    warmer.progress(0.005);
    fixture.scheduler.onReport(fixture.worker(0).nextReport());
    fixture.worker(1).report();

    assertThat(script.made).isEmpty();
  }

  @Test
  void countEvensTheNumberOfTasksAndNotTheirWork() {
    SchedulerFixture fixture = new SchedulerFixture(2);

    fixture.submit(
        "job",
        SchedulerFixture.policy("count"),
        task("a", 100),
        task("b", 1),
        task("c", 100),
        task("d", 1));

    assertThat(fixture.loads()).containsExactly(200.0, 2.0);
    fixture.worker(1).work(1);
    fixture.worker(1).work(1);
    assertThat(fixture.worker(1).start().order().stage()).isEqualTo("c");
  }

  @Test
  void roundRobinDealsInTurnAndMovesNothing() {
    SchedulerFixture fixture = new SchedulerFixture(2);

    fixture.submit(
        "job",
        SchedulerFixture.policy("round-robin"),
        task("a", 100),
        task("b", 1),
        task("c", 100));
    fixture.worker(1).work(1);

    assertThat(fixture.worker(1).lastOrders.orders()).isEmpty();
    assertThat(fixture.loads().get(0)).isGreaterThan(190);
  }

  @Test
  void pullGivesTheNextTaskInOrderToWhoeverIsFree() {
    SchedulerFixture fixture = new SchedulerFixture(2);

    fixture.submit(
        "job",
        SchedulerFixture.policy("pull"),
        task("a", 9),
        task("b", 1),
        task("c", 1),
        task("d", 50));

    assertThat(Stream.generate(() -> fixture.worker(1).work(1).stage()).limit(3))
        .containsExactly("b", "c", "d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"count", "round-robin", "pull"})
  void aBaselineCutsAJobOfOneTaskIntoSeveralPiecesForEachWorker(String policy) {
    SchedulerFixture fixture = new SchedulerFixture(2);

    fixture.submit("job", SchedulerFixture.policy(policy), rows(600, 300));

    assertThat(fixture.scheduler.view().tasks("job"))
        .hasSize(6)
        .allMatch(task -> task.range().length() == 100);
  }
}
