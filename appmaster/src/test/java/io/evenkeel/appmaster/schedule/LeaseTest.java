package io.evenkeel.appmaster.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.Weighting;
import io.evenkeel.common.control.JobState;
import io.evenkeel.common.control.WorkerStatus;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.ActiveLease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.LeaseResult;
import io.evenkeel.common.lease.LeaseSession;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.transfer.job.ExportJob;
import io.evenkeel.transfer.job.ExportRequest;
import java.net.URI;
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
  private static final Weighting.Coefficients COEFFICIENTS =
      new Weighting.Coefficients(1, 4, 1, 1, 0.5, 0.1);
  private static final Weighting DEFAULTS = new Weighting(Map.of(), COEFFICIENTS);

  @Test
  void blockGivesEqualRunsAndTheRemainderToTheLightest() {
    Rig rig = new Rig(DEFAULTS, "a", "b", "c", "d");
    double[] networkUse = {0.5, 0.9, 0.1, 0.7};
    for (int i = 0; i < 4; i++) {
      rig.hand(i).load = new NodeLoad(0, 0, networkUse[i], 0, 0, 0);
      rig.hand(i).report();
    }

    export(rig, "job", "block", file(0, 10, block -> List.of()));

    assertThat(drain(rig, "job"))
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
    Rig rig = new Rig(DEFAULTS, "a", "b");

    export(
        rig,
        "job",
        "entropy",
        file(0, 8, block -> List.of(block % 4 < 2 ? "b" : "a", "elsewhere")));

    assertThat(drain(rig, "job"))
        .isEqualTo(Map.of("w0", List.of(2L, 3L, 6L, 7L), "w1", List.of(0L, 1L, 4L, 5L)));
  }

  @Test
  void aWorkerWithNoBlocksOfItsOwnStillHelps() {
    Rig rig = new Rig(DEFAULTS, "a", "b");

    export(rig, "job", "entropy", file(0, 20, block -> List.of("a")));

    assertThat(leases(rig, "job").leases())
        .extracting(lease -> lease.worker().id())
        .contains("w0", "w1");
  }

  @Test
  void sharesFollowTheHostsWeightsWhichTheirWorkersShare() {
    Rig rig = new Rig(new Weighting(Map.of("big", 4.0), COEFFICIENTS), "big", "big", "small");

    export(rig, "job", "entropy", file(0, 50, block -> List.of()));

    List<WorkerStatus> workers = rig.scheduler.overview().workers();
    assertThat(workers)
        .extracting(worker -> Math.round(100 * worker.standing().weight()))
        .containsExactly(200L, 200L, 100L);
    assertThat(workers).extracting(WorkerStatus::tasks).containsExactly(20L, 20L, 10L);
  }

  @Test
  void sharesFollowSpareCapacityAndRanksFollowRealLoad() {
    Rig rig = new Rig(DEFAULTS, "busy", "calm");
    rig.hand(0).load = new NodeLoad(0.5, 0.5, 0.5, 0.5, 10, 0);
    rig.hand(0).report();

    WorkerStatus.Standing busy = rig.scheduler.overview().workers().get(0).standing();
    assertThat(busy.realLoad()).isEqualTo(6.5 * 0.5 + 1);
    assertThat(busy.rank()).isEqualTo(2);
    export(rig, "job", "entropy", file(0, 30, block -> List.of()));
    assertThat(rig.scheduler.overview().workers())
        .extracting(WorkerStatus::tasks)
        .containsExactly(10L, 20L);
  }

  @Test
  void aSlowLinkIsLearnedAndItsBlocksGoToOtherReplicas() {
    List<String> hosts = List.of("a", "b", "c", "d");
    Rig rig = new Rig(Timing.live(Duration.ofDays(1)), DEFAULTS, hosts.toArray(String[]::new));
    Random random = new Random(1);
    List<RangeBatch.Block> blocks =
        file(
                0,
                32,
                block ->
                    hosts.stream()
                        .filter(Predicate.not(hosts.get(random.nextInt(4))::equals))
                        .toList())
            .blocks();
    export(rig, "job", "entropy", new RangeBatch(0, "file", 1, false, 16 << 20, true, blocks));
    double tick = 0.01;
    Map<String, Double> received = new HashMap<>();
    double remote = 0;

    while (!leases(rig, "job").leases().isEmpty()) {
      List<ActiveLease> leases = leases(rig, "job").leases();
      rig.now += tick;
      for (ActiveLease lease : leases) {
        long sharing =
            leases.stream().filter(other -> other.worker().equals(lease.worker())).count();
        double link = lease.worker().host().equals("a") ? 6.25e6 : 25e6;
        long length = lease.task().range().length();
        if (received.merge(lease.id(), link * tick / (double) sharing, Double::sum) >= length) {
          leases(rig, "job").acknowledge(new LeaseResult(lease.id(), length, null));
          remote += lease.task().remote() ? (double) length : 0;
        }
      }
      rig.pass(0);
    }

    assertThat(32 * BLOCK / rig.now).isGreaterThan(0.95 * (3 * 25e6 + 6.25e6));
    assertThat(remote / (32 * BLOCK)).isLessThan(0.05);
  }

  @Test
  void theSchedulersOwnPauseSaysNothingOfAWorkersSpeed() {
    Rig rig = new Rig(Timing.live(Duration.ofSeconds(30)), DEFAULTS, "a", "b");
    export(rig, "job", "entropy", file(0, 2, block -> List.of()));
    List<ActiveLease> leases = leases(rig, "job").leases();

    rig.pass(0.01);
    rig.pass(35);
    leases(rig, "job").acknowledge(new LeaseResult(leases.get(0).id(), BLOCK, null));
    rig.pass(1);
    leases(rig, "job").acknowledge(new LeaseResult(leases.get(1).id(), BLOCK, null));

    assertThat(rig.discarded).isEmpty();
    assertThat(rig.scheduler.overview().workers())
        .extracting(worker -> worker.standing().weight())
        .containsExactly(1.0, 1.0);
    assertThat(rig.status("job").seconds()).isGreaterThan(36);
  }

  @Test
  void aFailedLeaseGoesToAnotherWorkerAndItsLateResultIsIgnored() {
    Rig rig = new Rig(DEFAULTS, "a", "b");
    export(
        rig,
        "job",
        "entropy",
        new RangeBatch(
            0,
            "file",
            9,
            false,
            1000,
            false,
            List.of(new RangeBatch.Block(new Range(0, 1000), List.of("a")))));
    String stalled = leases(rig, "job").leases().get(0).id();

    rig.now += 15;
    leases(rig, "job")
        .acknowledge(
            new LeaseResult(
                stalled, 0, new Failure(Failure.Kind.TRANSIENT, "stalled", null, null)));
    rig.pass(0);
    leases(rig, "job").acknowledge(new LeaseResult(stalled, 1000, null));

    assertThat(drain(rig, "job")).isEqualTo(Map.of("w1", List.of(0L)));
  }

  @Test
  void aWorkerIsAskedAgainOnlyOnceItHasBeenHeardFrom() {
    Rig rig = new Rig(DEFAULTS, "a");
    export(rig, "job", "entropy", file(0, 1, block -> List.of()));
    Failure refused = new Failure(Failure.Kind.TRANSIENT, "Connection refused", null, null);

    leases(rig, "job")
        .acknowledge(new LeaseResult(leases(rig, "job").leases().get(0).id(), 0, refused));
    rig.pass(1);

    assertThat(leases(rig, "job").leases()).isEmpty();
    rig.hand(0).report();
    assertThat(drain(rig, "job")).isEqualTo(Map.of("w0", List.of(0L)));
  }

  @Test
  void aClientThatHoldsItsLeasesDelaysNeitherAnotherClientNorAMultiply() {
    Rig rig = new Rig(DEFAULTS, "a");
    export(rig, "stuck", "entropy", file(0, 10, block -> List.of()));

    export(rig, "lively", "entropy", file(0, 5, block -> List.of()));
    rig.submit("multiply", Rig.policy("entropy"), Rig.task("a", 1));
    rig.hand(0).work(1);

    assertThat(drain(rig, "lively")).isEqualTo(Map.of("w0", List.of(0L, 1L, 2L, 3L, 4L)));
    assertThat(rig.status("multiply").state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(leases(rig, "stuck").leases()).hasSize(TransferPool.LEASES_PER_WORKER);
  }

  @Test
  void aDownloadGoesToItsBlocksUnlessThatWorkerIsBusy() {
    Rig rig = new Rig(DEFAULTS, "a", "b", "c");
    LeaseSession session = rig.scheduler.openSession("downloads", () -> Rig.policy("entropy"));
    // Its first use presumes the workers' weights, which are equal while all are idle.
    assertThat(ranks(session, List.of())).hasSize(3);
    rig.hand(2).load = new NodeLoad(0, 0, 0.5, 0, 0, 0);
    rig.hand(2).report();
    List<Task> request = List.of(block(0, "b", "c"));
    assertThat(ranks(session, request)).containsExactly("b", "a", "c");

    String lease = session.leaseOn("w1", request.get(0)).orElseThrow();
    assertThat(ranks(session, request)).containsExactly("a", "b", "c");

    // A slow client is not held against the worker.
    rig.pass(5);
    session.reportProgress(lease, 0.9);
    assertThat(ranks(session, request)).containsExactly("b", "a", "c");
    session.release(lease, BLOCK);
    assertThat(rig.scheduler.overview().workers().get(1).standing().weight()).isEqualTo(1);
  }

  @Test
  void aSessionIsNoJobAndOutlivesEveryFailureOfItsTasks() {
    Rig rig = new Rig(DEFAULTS, "a", "b");
    LeaseSession session = rig.scheduler.openSession("relay", () -> Rig.policy("entropy"));
    Task task = block(0, "a");
    session.submit(task);
    Failure failure = new Failure(Failure.Kind.TRANSIENT, "refused", null, null);

    for (int tries = 0; tries < 10; tries++) {
      rig.pass(1);
      rig.hand(0).report();
      rig.hand(1).report();
      rig.pass(0);
      assertThat(session.leases()).extracting(ActiveLease::task).containsExactly(task);
      assertThat(rig.scheduler.overview().job("relay")).isEmpty();
      session.acknowledge(
          new LeaseResult(session.leases().get(0).id(), 0, tries < 9 ? failure : null));
    }

    rig.pass(1);
    assertThat(session.leases()).isEmpty();
    assertThat(rig.scheduler.overview().workers()).allMatch(worker -> worker.tasks() == 0);
  }

  private static Task block(long id, String... hosts) {
    RangeBatch batch = file(id, 1, block -> List.of(hosts));
    return newExport()
        .feed(new LeaseRequest("job", 0, List.of(batch), List.of(), 0, Map.of(), false, null))
        .get(0);
  }

  private static ExportJob newExport() {
    return new ExportJob(
        new ExportRequest(List.of(URI.create("hdfs://nn/data")), "out", List.of(), 0));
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
                i -> new RangeBatch.Block(new Range(i * BLOCK, (i + 1) * BLOCK), hosts.apply(i)))
            .toList());
  }

  private static void export(Rig rig, String id, String policy, RangeBatch batch) {
    ExportJob job = newExport();
    rig.submit(id, Rig.policy(policy), job);
    LeaseRequest exchange =
        new LeaseRequest(id, 0, List.of(batch), List.of(), 0, Map.of(), false, null);
    leases(rig, id).submit(job.feed(exchange));
    assertThat(job.feed(exchange)).as("a repeated exchange").isEmpty();
    rig.pass(0);
  }

  private static Leases leases(Rig rig, String job) {
    return rig.scheduler.leases(job).orElseThrow();
  }

  /** Acknowledges every lease, and returns the blocks that each worker sent, in order. */
  private static Map<String, List<Long>> drain(Rig rig, String job) {
    Map<String, List<Long>> sent = new HashMap<>();
    while (!leases(rig, job).leases().isEmpty()) {
      for (ActiveLease lease : leases(rig, job).leases()) {
        sent.computeIfAbsent(lease.worker().id(), id -> new ArrayList<>())
            .add(lease.task().range().from() / BLOCK);
        leases(rig, job).acknowledge(new LeaseResult(lease.id(), 0, null));
      }
      rig.pass(0);
    }
    return sent;
  }
}
