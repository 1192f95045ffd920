package io.evenkeel.appmaster.schedule;

import static io.evenkeel.appmaster.schedule.Rig.rows;
import static io.evenkeel.appmaster.schedule.Rig.task;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.Decision;
import io.evenkeel.appmaster.balance.Decision.Move;
import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.protocol.AttemptLedger;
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
    Rig.Script script =
        new Rig.Script(Policies.named("paper", 0.98, 2, new SplittableRandom(1)))
            .assign(0, Arrays.copyOf(tasks, 5))
            .assign(1, tasks[5])
            .assign(2, tasks[6])
            .assign(3, tasks[7]);
    Rig rig = new Rig(4);

    rig.submit("job", script, tasks);

    assertThat(script.made)
        .containsExactly(
            new Move(tasks[1], "w0", "w2"),
            new Move(tasks[2], "w0", "w3"),
            new Move(tasks[3], "w0", "w1"));
    assertThat(rig.loads()).containsExactly(41.0, 29.0, 30.0, 20.0);
  }

  @Test
  void paperLeavesAJobWholeWhileTheClusterIsEven() {
    Rig rig = new Rig(1);

    rig.submit("job", Rig.policy("paper"), rows(1000, 1000));

    assertThat(rig.scheduler.overview().tasks("job")).containsExactly(rows(1000, 1000));
  }

  @Test
  void paperMovesNothingNearTheEnd() {
    Task[] crumbs = {task("a", 1), task("b", 1), task("c", 1), task("d", 1)};
    Rig rig = new Rig(2);

    rig.submit("job", Policies.named("paper", 0.98, 2, new SplittableRandom(1)), crumbs);

    assertThat(rig.loads()).containsExactly(4.0, 0.0);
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
    Rig.Script script = new Rig.Script(Rig.policy(policy));
    Rig rig = new Rig(workers);

    rig.submit("job", script, rows(100_000, 100_000));

    assertThat(Entropy.of(rig.loads().stream().mapToDouble(load -> load).toArray()).evenness())
        .isGreaterThanOrEqualTo(0.98);
    script.made.clear();
    rig.pass(2);
    assertThat(script.made).isEmpty();
  }

  @Test
  void entropyCutsOneTallStripeForEachWorker() {
    Rig rig = new Rig(3);

    rig.submit("job", Rig.policy("entropy"), rows(9000, 3000));

    assertThat(rig.scheduler.overview().tasks("job"))
        .extracting(task -> task.range().length())
        .containsExactly(3000L, 3000L, 3000L);
  }

  @Test
  void entropyActsOnAStragglerThatLeavesEvennessAboveTheThreshold() {
    Rig rig = new Rig(64);
    Rig.Script script = new Rig.Script(Rig.policy("entropy"));
    List<Task> tasks = new ArrayList<>();
    for (int i = 0; i < 65 * 100; i++) {
      tasks.add(task("t" + i, 1));
    }
    Policy doubleLoadOnOne =
        loads ->
            loads.unplaced(1).isEmpty()
                ? script.plan(loads)
                : IntStream.range(0, tasks.size())
                    .<Decision>mapToObj(i -> new Decision.Assign(tasks.get(i), "w" + i / 100 % 64))
                    .toList();

    rig.submit("job", doubleLoadOnOne, tasks.toArray(Task[]::new));
    IntStream.range(0, 5).forEach(step -> rig.pass(0));

    assertThat(Collections.max(rig.loads())).isLessThan(104);
  }

  @Test
  void entropySwapsWhereNoMoveHelps() {
    Task[] tasks = {task("a", 8), task("b", 7), task("c", 6), task("d", 5)};
    Rig rig = new Rig(2);

    rig.submit(
        "job",
        new Rig.Script(Rig.policy("entropy"))
            .assign(0, tasks[0], tasks[1])
            .assign(1, tasks[2], tasks[3]),
        tasks);

    assertThat(rig.loads()).containsExactly(13.0, 13.0);
  }

  @Test
  void entropyTakesRowsFromASlowRunningTaskAndCountsThemWhileTheyAreOnTheirWay() {
    Rig.Script script = new Rig.Script(Rig.policy("entropy"));
    Rig rig = new Rig(2);
    rig.submit("job", script, rows(200, 100));
    AttemptLedger.Entry slow = rig.hand(0).start();
    AttemptLedger.Entry quick = rig.hand(1).start();
    script.made.clear();

    rig.now = 20;
    slow.progress(0.05);
    quick.progress(0.2);
    rig.scheduler.onReport(rig.hand(0).draftReport());
    rig.hand(1).report();

    assertThat(script.made).singleElement().isInstanceOf(Decision.Split.class);
    rig.pass(2);
    assertThat(script.made).as("with the split unconfirmed").hasSize(1);
    assertThat(rig.status("job").migrations()).as("only the first split").isEqualTo(1);
    rig.hand(0).readMail().report();
    // 3.8 k = 80 + (100 - k) at k = 37.5
    assertThat(slow.range().length()).isBetween(35L, 40L);
    assertThat(rig.status("job").migrations()).isEqualTo(2);
  }

  @Test
  void entropyDoesNotSplitOnTheSpeedsOfAColdStart() {
    Rig.Script script = new Rig.Script(Rig.policy("entropy"));
    Rig rig = new Rig(2);
    rig.submit("job", script, rows(200, 100));
    AttemptLedger.Entry colder = rig.hand(0).start();
    AttemptLedger.Entry warmer = rig.hand(1).start();
    script.made.clear();

    rig.now = 5;
    colder.progress(0.002);
    warmer.progress(0.005);
    rig.scheduler.onReport(rig.hand(0).draftReport());
    rig.hand(1).report();

    assertThat(script.made).isEmpty();
  }

  @Test
  void countEvensTheNumberOfTasksAndNotTheirWork() {
    Rig rig = new Rig(2);

    rig.submit(
        "job", Rig.policy("count"), task("a", 100), task("b", 1), task("c", 100), task("d", 1));

    assertThat(rig.loads()).containsExactly(200.0, 2.0);
    rig.hand(1).work(1);
    rig.hand(1).work(1);
    assertThat(rig.hand(1).start().order().stage()).isEqualTo("c");
  }

  @Test
  void roundRobinDealsInTurnAndMovesNothing() {
    Rig rig = new Rig(2);

    rig.submit("job", Rig.policy("round-robin"), task("a", 100), task("b", 1), task("c", 100));
    rig.hand(1).work(1);

    assertThat(rig.hand(1).mail.orders()).isEmpty();
    assertThat(rig.loads().get(0)).isGreaterThan(190);
  }

  @Test
  void pullGivesTheNextTaskInOrderToWhoeverIsFree() {
    Rig rig = new Rig(2);

    rig.submit("job", Rig.policy("pull"), task("a", 9), task("b", 1), task("c", 1), task("d", 50));

    assertThat(Stream.generate(() -> rig.hand(1).work(1).stage()).limit(3))
        .containsExactly("b", "c", "d");
  }

  @ParameterizedTest
  @ValueSource(strings = {"count", "round-robin", "pull"})
  void aBaselineCutsAJobOfOneTaskIntoSeveralPiecesForEachWorker(String policy) {
    Rig rig = new Rig(2);

    rig.submit("job", Rig.policy(policy), rows(600, 300));

    assertThat(rig.scheduler.overview().tasks("job"))
        .hasSize(6)
        .allMatch(task -> task.range().length() == 100);
  }
}
