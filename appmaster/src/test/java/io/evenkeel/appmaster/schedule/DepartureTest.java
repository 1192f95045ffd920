package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptLedger;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Workers that leave without having failed. */
class DepartureTest {
  private final Rig rig = new Rig(2);

  @Test
  void aDrainedWorkerFinishesItsTaskGetsNoOtherAndIsReleased() {
    rig.submit(
        "job",
        Rig.policy("entropy"),
        Rig.task("a", 1),
        Rig.task("b", 1),
        Rig.task("c", 1),
        Rig.task("d", 1));
    AttemptLedger.Entry running = rig.hand(0).start();

    rig.scheduler.drain("w0");
    rig.scheduler.step();
    assertThat(rig.released).isEmpty();
    running.succeed(new TaskResult(0, 0));
    rig.hand(0).report();

    assertThat(rig.released).containsExactly("w0");
    IntStream.range(0, 3).forEach(task -> rig.hand(1).work(1));
    assertThat(rig.accepted)
        .extracting(done -> done.worker().id())
        .containsExactly("w0", "w1", "w1", "w1");
  }

  @Test
  void workersGoAtRestAndAJobWaitsForAllToComeBack() {
    rig.scheduler.rest();
    rig.scheduler.step();
    assertThat(rig.released).containsExactlyInAnyOrder("w0", "w1");
    assertThat(rig.scheduler.overview().neededWorkers()).isZero();
    assertThat(rig.scheduler.overview().wantedWorkers()).isEqualTo(2);

    rig.submit("job", Rig.policy("round-robin"), Rig.task("a", 1), Rig.task("b", 1));
    assertThat(rig.scheduler.overview().neededWorkers()).isEqualTo(2);
    List<Rig.Hand> back = List.of(rig.join("host0"), rig.join("host1"));

    assertThat(back).extracting(hand -> hand.work(1).stage()).containsExactly("a", "b");
  }
}
