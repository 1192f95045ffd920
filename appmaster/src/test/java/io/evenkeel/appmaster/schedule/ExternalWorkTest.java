package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.schedule.SchedulerFixture.TestWorker;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.ExternalWork;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.AttemptQueue;
import io.evenkeel.common.protocol.Failure;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tasks that kill their workers, on one worker at a time that is sent tasks ahead. */
class ExternalWorkTest {
  private static final Failure DEATH = new Failure(Failure.Kind.TRANSIENT, "It died.", null, null);

  private record Program() implements ExternalWork {
    @Override
    public TaskResult failedResult(WorkerDeath death) {
      return new TaskResult(0, 0).withError(death.attempts() + ": " + death.cause());
    }
  }

  private final SchedulerFixture fixture =
      new SchedulerFixture(
          new SchedulerTiming(1, 1, 100, 1, 1000, Double.POSITIVE_INFINITY),
          TransferWeights.even(),
          "host");
  private TestWorker worker = fixture.worker(0);

  @Test
  void blamesOnlyTheTaskThatKillsItsWorkerBeforeAnyReportOfIt() {
    submit("a", "b-bad", "c", "d");

    int deaths = 0;
    while (!fixture.status("job").state().hasEnded()) {
      // The master last hears that the first task is running, whichever one does the harm.
      AttemptQueue.Entry entry = worker.start();
      if (!isBad(entry)) {
        worker.report();
      }
      while (entry != null && !isBad(entry)) {
        entry.succeed(new TaskResult(0, 0));
        entry = worker.attempts.startNext().orElse(null);
      }
      if (entry != null) {
        assertThat(++deaths).isLessThan(5);
        replaceWorker();
      } else {
        worker.report();
      }
    }

    assertThat(fixture.status("job").state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(fixture.accepted).hasSize(4);
    assertThat(errors()).containsOnlyKeys("b-bad");
    assertThat(errors().get("b-bad")).contains("died under it 4 times", "It died.");
  }

  @Test
  void doesNotCountOrdinaryFailuresAsDeaths() {
    submit("a");
    for (int failures = 0; failures < 2; failures++) {
      worker.start().fail(new Failure(Failure.Kind.TRANSIENT, "disk error", null, null));
      worker.report();
      fixture.pass(2);
    }

    for (int deaths = 0; deaths < 4; deaths++) {
      assertThat(errors()).isEmpty();
      worker.start();
      worker.report();
      replaceWorker();
    }

    assertThat(errors().get("a")).startsWith("6: Its worker died under it 4 times");
  }

  @Test
  void doesNotRepeatATaskThatRanOutOfMemoryAlone() {
    submit("a");
    worker.start();
    worker.report();
    assertThat(fixture.scheduler.view().holdsExternalWork(worker.identity.id())).isTrue();

    fixture.scheduler.onWorkerOutOfMemory(worker.identity.id(), DEATH);
    replaceWorker();

    assertThat(errors()).isEqualTo(Map.of("a", "1: It died."));
    assertThat(fixture.status("job").state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void runsEachSuspectAloneBeforeItBlamesOneForMemory() {
    submit("a", "b");
    worker.start();
    worker.report();
    assertThat(worker.lastOrders.orders()).hasSize(2);
    assertThat(fixture.scheduler.view().holdsSuspectWork(worker.identity.id())).isFalse();

    fixture.scheduler.onWorkerOutOfMemory(worker.identity.id(), DEATH);
    replaceWorker();

    assertThat(fixture.accepted).isEmpty();
    assertThat(worker.lastOrders.orders()).hasSize(1);
    assertThat(fixture.scheduler.view().holdsSuspectWork(worker.identity.id())).isTrue();
    worker.work(1);
    worker.work(1);
    assertThat(fixture.accepted).hasSize(2);
    assertThat(errors()).isEmpty();
  }

  private void submit(String... names) {
    fixture.submit(
        "job",
        SchedulerFixture.policy("round-robin"),
        Stream.of(names)
            .map(name -> Stage.single(name, "", new Program(), 1, false, false))
            .map(stage -> new Task(stage, new Range(0, 1)))
            .toArray(Task[]::new));
  }

  private static boolean isBad(AttemptQueue.Entry entry) {
    return entry.order().stage().endsWith("bad");
  }

  private void replaceWorker() {
    fixture.scheduler.onWorkerLost(worker.identity.id(), DEATH);
    worker = fixture.join("host");
    fixture.pass(2);
  }

  private Map<String, String> errors() {
    return fixture.accepted.stream()
        .map(CompletedTask::accepted)
        .filter(each -> each.result().error() != null)
        .collect(Collectors.toMap(AcceptedResult::stage, each -> each.result().error()));
  }
}
