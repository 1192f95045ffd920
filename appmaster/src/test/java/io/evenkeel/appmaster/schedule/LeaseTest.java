package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.FakeTransferJob;
import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.WorkerIdentity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Allocation of an export's blocks. */
class LeaseTest {
  private static final long BLOCK = 128 << 20;
  private static final TransferWeights.Coefficients COEFFICIENTS =
      new TransferWeights.Coefficients(1, 4, 1, 1, 0.5, 0.1);
  private static final TransferWeights DEFAULTS = new TransferWeights(Map.of(), COEFFICIENTS);

  @Test
  void blockGivesEqualRunsAndTheRemainderToTheLightest() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a", "b", "c", "d");
    double[] networkUse = {0.5, 0.9, 0.1, 0.7};
    for (int i = 0; i < 4; i++) {
      fixture.worker(i).load = new NodeLoad(0, 0, networkUse[i], 0, 0, 0);
      fixture.worker(i).report();
    }

    fixture.export("job", "block", file(0, 10, block -> List.of()));

    assertThat(drain(fixture, "job"))
        .isEqualTo(
            Map.of(
                "w2",
                List.of(0L, 1L, 2L, 3L),
                "w0",
                List.of(4L, 5L),
                "w3",
                List.of(6L, 7L),
                "w1",
                List.of(8L, 9L)));
  }

  @Test
  void theDefaultSendsEachBlockFromAHostThatStoresIt() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a", "b");

    fixture.export(
        "job", "entropy", file(0, 8, block -> List.of(block % 4 < 2 ? "b" : "a", "elsewhere")));

    assertThat(drain(fixture, "job"))
        .isEqualTo(Map.of("w0", List.of(2L, 3L, 6L, 7L), "w1", List.of(0L, 1L, 4L, 5L)));
  }

  @Test
  void aWorkerWithNoBlocksOfItsOwnStillHelps() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a", "b");

    fixture.export("job", "entropy", file(0, 20, block -> List.of("a")));

    assertThat(fixture.leases("job")).extracting(Lease::workerId).contains("w0", "w1");
  }

  @Test
  void sharesFollowTheHostsWeightsWhichTheirWorkersShare() {
    SchedulerFixture fixture =
        new SchedulerFixture(
            new TransferWeights(Map.of("big", 4.0), COEFFICIENTS), "big", "big", "small");

    fixture.export("job", "entropy", file(0, 50, block -> List.of()));

    List<WorkerStatus> workers = fixture.scheduler.view().workers();
    assertThat(workers)
        .extracting(worker -> Math.round(100 * worker.transferLoad().weight()))
        .containsExactly(200L, 200L, 100L);
    assertThat(workers).extracting(WorkerStatus::tasks).containsExactly(20L, 20L, 10L);
  }

  @Test
  void sharesFollowSpareCapacityAndRanksFollowRealLoad() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "busy", "calm");
    fixture.worker(0).load = new NodeLoad(0.5, 0.5, 0.5, 0.5, 10, 0);
    fixture.worker(0).report();

    WorkerStatus.TransferLoad busy = fixture.scheduler.view().workers().get(0).transferLoad();
    assertThat(busy.realLoad()).isEqualTo(6.5 * 0.5 + 1);
    assertThat(busy.rank()).isEqualTo(2);
    fixture.export("job", "entropy", file(0, 30, block -> List.of()));
    assertThat(fixture.scheduler.view().workers())
        .extracting(WorkerStatus::tasks)
        .containsExactly(10L, 20L);
  }

  @Test
  void aSlowLinkIsLearnedAndItsBlocksGoToOtherReplicas() {
    List<String> hosts = List.of("a", "b", "c", "d");
    SchedulerFixture fixture =
        new SchedulerFixture(
            SchedulerTiming.live(Duration.ofDays(1)), DEFAULTS, hosts.toArray(String[]::new));
    Random random = new Random(1);
    List<RangeBatch.BlockRange> blocks =
        file(
                0,
                32,
                block ->
                    hosts.stream()
                        .filter(Predicate.not(hosts.get(random.nextInt(4))::equals))
                        .toList())
            .blocks();
    fixture.export("job", "entropy", new RangeBatch(0, "file", 1, false, 16 << 20, true, blocks));
    double tick = 0.01;
    Map<String, Double> received = new HashMap<>();
    double remote = 0;

    while (!fixture.leases("job").isEmpty()) {
      List<Lease> leases = fixture.leases("job");
      fixture.now += tick;
      for (Lease lease : leases) {
        long sharing =
            leases.stream().filter(other -> other.workerId().equals(lease.workerId())).count();
        double link = fixture.host(lease).equals("a") ? 6.25e6 : 25e6;
        long length = lease.range().length();
        if (received.merge(lease.id(), link * tick / (double) sharing, Double::sum) >= length) {
          fixture.acknowledge("job", new LeaseResult(lease.id(), length, null));
          List<String> replicas = blocks.get((int) (lease.range().from() / BLOCK)).hosts();
          remote += replicas.contains(fixture.host(lease)) ? 0 : (double) length;
        }
      }
      fixture.pass(0);
    }

    assertThat(32 * BLOCK / fixture.now).isGreaterThan(0.95 * (3 * 25e6 + 6.25e6));
    assertThat(remote / (32 * BLOCK)).isLessThan(0.05);
  }

  @Test
  void theSchedulersOwnPauseSaysNothingOfAWorkersSpeed() {
    SchedulerFixture fixture =
        new SchedulerFixture(SchedulerTiming.live(Duration.ofSeconds(30)), DEFAULTS, "a", "b");
    fixture.export("job", "entropy", file(0, 2, block -> List.of()));
    List<Lease> leases = fixture.leases("job");

    fixture.pass(0.01);
    fixture.pass(35);
    fixture.acknowledge("job", new LeaseResult(leases.get(0).id(), BLOCK, null));
    fixture.pass(1);
    fixture.acknowledge("job", new LeaseResult(leases.get(1).id(), BLOCK, null));

    assertThat(fixture.discarded).isEmpty();
    assertThat(fixture.scheduler.view().workers())
        .extracting(worker -> worker.transferLoad().weight())
        .containsExactly(1.0, 1.0);
    assertThat(fixture.status("job").seconds()).isGreaterThan(36);
  }

  @Test
  void aFailedLeaseGoesToAnotherWorkerAndItsLateResultIsIgnored() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a", "b");
    fixture.export(
        "job",
        "entropy",
        new RangeBatch(
            0,
            "file",
            9,
            false,
            1000,
            false,
            List.of(new RangeBatch.BlockRange(new Range(0, 1000), List.of("a")))));
    String stalled = fixture.leases("job").get(0).id();

    fixture.now += 15;
    fixture.acknowledge(
        "job",
        new LeaseResult(stalled, 0, new Failure(Failure.Kind.TRANSIENT, "stalled", null, null)));
    fixture.pass(0);
    fixture.acknowledge("job", new LeaseResult(stalled, 1000, null));

    assertThat(drain(fixture, "job")).isEqualTo(Map.of("w1", List.of(0L)));
  }

  @Test
  void aWorkerIsAskedAgainOnlyOnceItHasBeenHeardFrom() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a");
    fixture.export("job", "entropy", file(0, 1, block -> List.of()));
    Failure refused = new Failure(Failure.Kind.TRANSIENT, "Connection refused", null, null);

    fixture.acknowledge("job", new LeaseResult(fixture.leases("job").get(0).id(), 0, refused));
    fixture.pass(1);

    assertThat(fixture.leases("job")).isEmpty();
    fixture.worker(0).report();
    assertThat(drain(fixture, "job")).isEqualTo(Map.of("w0", List.of(0L)));
  }

  @Test
  void aClientThatHoldsItsLeasesDelaysNeitherAnotherClientNorAMultiply() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a");
    fixture.export("stuck", "entropy", file(0, 10, block -> List.of()));

    fixture.export("lively", "entropy", file(0, 5, block -> List.of()));
    fixture.submit("multiply", SchedulerFixture.policy("entropy"), SchedulerFixture.task("a", 1));
    fixture.worker(0).work(1);

    assertThat(drain(fixture, "lively")).isEqualTo(Map.of("w0", List.of(0L, 1L, 2L, 3L, 4L)));
    assertThat(fixture.status("multiply").state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(fixture.leases("stuck")).hasSize(TransferSlotPool.LEASES_PER_WORKER);
  }

  @Test
  void aDownloadGoesToItsBlocksUnlessThatWorkerIsBusy() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a", "b", "c");
    LeaseSession session =
        fixture.scheduler.openSession("downloads", () -> SchedulerFixture.policy("entropy"));
    // Its first use presumes the workers' weights, which are equal while all are idle.
    assertThat(ranks(session, List.of())).hasSize(3);
    fixture.worker(2).load = new NodeLoad(0, 0, 0.5, 0, 0, 0);
    fixture.worker(2).report();
    List<Task> request = List.of(block(0, "b", "c"));
    assertThat(ranks(session, request)).containsExactly("b", "a", "c");

    String lease = session.leaseOn("w1", request.get(0)).orElseThrow();
    assertThat(ranks(session, request)).containsExactly("a", "b", "c");

    // A slow client is not held against the worker.
    fixture.pass(5);
    session.reportProgress(lease, 0.9);
    assertThat(ranks(session, request)).containsExactly("b", "a", "c");
    session.release(lease, BLOCK);
    assertThat(fixture.scheduler.view().workers().get(1).transferLoad().weight()).isEqualTo(1);
  }

  @Test
  void aSessionIsNoJobAndOutlivesEveryFailureOfItsTasks() {
    SchedulerFixture fixture = new SchedulerFixture(DEFAULTS, "a", "b");
    LeaseSession session =
        fixture.scheduler.openSession("relay", () -> SchedulerFixture.policy("entropy"));
    Task task = block(0, "a");
    session.submit(task);
    Failure failure = new Failure(Failure.Kind.TRANSIENT, "refused", null, null);

    for (int tries = 0; tries < 10; tries++) {
      fixture.pass(1);
      fixture.worker(0).report();
      fixture.worker(1).report();
      fixture.pass(0);
      assertThat(session.leases()).extracting(Lease::range).containsExactly(task.range());
      assertThat(fixture.scheduler.view().job("relay")).isEmpty();
      session.acknowledge(
          new LeaseResult(session.leases().get(0).id(), 0, tries < 9 ? failure : null));
    }

    fixture.pass(1);
    assertThat(session.leases()).isEmpty();
    assertThat(fixture.scheduler.view().workers()).allMatch(worker -> worker.tasks() == 0);
  }

  private static Task block(long id, String... hosts) {
    return new FakeTransferJob().tasks(file(id, 1, block -> List.of(hosts))).get(0);
  }

  private static List<String> ranks(LeaseSession session, List<Task> request) {
    return session.rank(request).stream().map(WorkerIdentity::host).toList();
  }

  private static RangeBatch file(long id, int blocks, IntFunction<List<String>> hosts) {
    return new RangeBatch(
        id,
        "file",
        1,
        false,
        BLOCK,
        false,
        IntStream.range(0, blocks)
            .mapToObj(
                i ->
                    new RangeBatch.BlockRange(
                        new Range(i * BLOCK, (i + 1) * BLOCK), hosts.apply(i)))
            .toList());
  }

  /** Acknowledges every lease, and returns the blocks that each worker sent, in order. */
  private static Map<String, List<Long>> drain(SchedulerFixture fixture, String job) {
    Map<String, List<Long>> sent = new HashMap<>();
    while (!fixture.leases(job).isEmpty()) {
      for (Lease lease : fixture.leases(job)) {
        sent.computeIfAbsent(lease.workerId(), id -> new ArrayList<>())
            .add(lease.range().from() / BLOCK);
        fixture.acknowledge(job, new LeaseResult(lease.id(), 0, null));
      }
      fixture.pass(0);
    }
    return sent;
  }
}
