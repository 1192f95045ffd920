package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptQueue;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Workers that leave without having failed. */
class DepartureTest {
  private final SchedulerFixture fixture = new SchedulerFixture(2);

  @Test
  void aDrainedWorkerFinishesItsTaskGetsNoOtherAndIsReleased() {
    fixture.submit(
        "job",
        SchedulerFixture.policy("entropy"),
        SchedulerFixture.task("a", 1),
        SchedulerFixture.task("b", 1),
        SchedulerFixture.task("c", 1),
        SchedulerFixture.task("d", 1));
    AttemptQueue.Entry running = fixture.worker(0).start();

    fixture.scheduler.drain("w0");
    fixture.scheduler.step();
    assertThat(fixture.released).isEmpty();
    running.succeed(new TaskResult(0, 0));
    fixture.worker(0).report();

    assertThat(fixture.released).containsExactly("w0");
    IntStream.range(0, 3).forEach(task -> fixture.worker(1).work(1));
    assertThat(fixture.accepted)
        .extracting(done -> done.worker().id())
        .containsExactly("w0", "w1", "w1", "w1");
  }

  @Test
  void workersGoAtRestAndAJobWaitsForAllToComeBack() {
    fixture.scheduler.scaleToZero();
    fixture.scheduler.step();
    assertThat(fixture.released).containsExactlyInAnyOrder("w0", "w1");
    assertThat(fixture.scheduler.view().neededWorkers()).isZero();
    assertThat(fixture.scheduler.view().wantedWorkers()).isEqualTo(2);

    fixture.submit(
        "job",
        SchedulerFixture.policy("round-robin"),
        SchedulerFixture.task("a", 1),
        SchedulerFixture.task("b", 1));
    assertThat(fixture.scheduler.view().neededWorkers()).isEqualTo(2);
    List<SchedulerFixture.TestWorker> back = List.of(fixture.join("host0"), fixture.join("host1"));

    assertThat(back).extracting(worker -> worker.work(1).stage()).containsExactly("a", "b");
  }
}
