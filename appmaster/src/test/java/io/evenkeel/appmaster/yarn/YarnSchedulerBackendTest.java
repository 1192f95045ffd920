package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerOrders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YarnSchedulerBackendTest {
  private static final int WANTED = 2;
  private static final int FAILURE_BUDGET = 2 * WANTED + 4;
  private static final double START_SECONDS = 120;
  private static final Failure SILENT = Failure.fatal("It is silent.");

  private record Loss(String workerId, @Nullable Failure cause) {}

  private final FakeYarnDriver yarn = new FakeYarnDriver();
  private final List<Loss> lost = new ArrayList<>();
  private final List<String> evicted = new ArrayList<>();
  private final List<Failure> tooManyFailures = new ArrayList<>();
  private final List<String> outOfMemory = new ArrayList<>();
  private boolean external;
  private boolean suspect;
  private double now;
  private final YarnSchedulerBackend workers =
      new YarnSchedulerBackend(
          yarn,
          new ContainerTracker(WANTED, START_SECONDS),
          new PendingOrders(() -> 0, Duration.ofSeconds(30)),
          () -> now,
          new Recorder());

  @Test
  void asksForWhatItLacksAndLaunchesEachGrant() {
    assertThat(requests()).isEqualTo(2);

    String first = grant("a");
    assertThat(requests()).isOne();
    String second = grant("b");

    assertThat(requests()).isZero();
    assertThat(yarn.launched).containsExactly(first, second);
    assertThat(workers.areStarting()).isTrue();
    report(first);
    report(second);
    assertThat(workers.areStarting()).isFalse();
  }

  @Test
  void releasesASurplusGrantWithoutLaunchingIt() {
    List<String> held = List.of(grant("a"), grant("b"));

    String surplus = grant("c");
    complete(surplus, ContainerExitStatus.ABORTED);

    assertThat(yarn.launched).isEqualTo(held);
    assertThat(yarn.released).containsExactly(surplus);
    assertThat(requests()).isZero();
  }

  @Test
  void shrinksByReleasingTheContainerThatHasNotStarted() {
    start("a");
    String starting = grant("b");

    workers.step(1);

    assertThat(yarn.released).containsExactly(starting);
    assertThat(yarn.requests).isZero();
  }

  @Test
  void replacesAContainerThatCannotBeLaunchedAndCountsItOnce() {
    start("a");
    String id = grant("b");

    yarn.failLaunch(id, "Connection refused");
    complete(id, ContainerExitStatus.INVALID);

    assertThat(yarn.released).containsExactly(id);
    assertThat(lost).hasSize(1);
    assertThat(lost.get(0).cause().message()).contains(id, "not be started: Connection refused");
    assertThat(lost.get(0).cause().log()).isEqualTo("b:8042/" + id);
    assertThat(requests()).isOne();
  }

  @Test
  void replacesOnlyTheContainerThatDoesNotReportInTime() {
    start("a");
    String stalled = grant("b");
    now = START_SECONDS;
    assertThat(requests()).isZero();

    now++;

    assertThat(requests()).isOne();
    assertThat(yarn.released).containsExactly(stalled);
    assertThat(lost.get(0).cause().message()).contains("evenkeel.worker.start-timeout");
  }

  @Test
  void letsAWorkerFinishBeforeItsPreemptionAndAsksForAnotherAtOnce() {
    String running = start("a");
    String starting = grant("b");

    workers.evict(running);
    workers.evict(starting);

    assertThat(evicted).containsExactly(running);
    assertThat(yarn.released).containsExactly(starting);
    assertThat(requests()).isEqualTo(2);
  }

  @Test
  void evictsTheWorkersOfADecommissioningNode() {
    start("a");
    String leaving = start("b");

    workers.onDecommissioning(FakeYarnDriver.node("b"));

    assertThat(evicted).containsExactly(leaving);
    assertThat(requests()).isOne();
  }

  @Test
  void avoidsAHostOnWhichWorkersKeepDyingUnderDifferentPrograms() {
    external = true;
    for (int count = 0; count <= FAILURE_BUDGET; count++) {
      complete(start("full"), ContainerExitStatus.KILLED_EXCEEDED_PMEM);
    }
    workers.step(WANTED);
    assertThat(yarn.blacklisted).as("a container's own limit").isEmpty();

    for (int count = 0; count < HostBlacklist.MAX_FAILURES; count++) {
      complete(start("bad"), 137);
    }
    workers.step(WANTED);

    assertThat(yarn.blacklisted).containsExactly("bad");
    assertThat(tooManyFailures).isEmpty();
  }

  @Test
  void countsNoFailureForWorkersThatDieUnderASuspectProgram() {
    external = true;
    suspect = true;
    for (int count = 0; count <= FAILURE_BUDGET; count++) {
      complete(start("a"), ContainerExitStatus.KILLED_EXCEEDED_VMEM);
      complete(start("a"), 137);
      workers.discard(start("a"), SILENT);
    }

    assertThat(outOfMemory).hasSize(FAILURE_BUDGET + 1);
    assertThat(lost).hasSize(2 * (FAILURE_BUDGET + 1)).allMatch(loss -> loss.cause() != null);
    assertThat(tooManyFailures).isEmpty();
    assertThat(requests()).isEqualTo(2);
    assertThat(yarn.blacklisted).isEmpty();
  }

  /** A container on a lost node is reported as aborted. */
  @ParameterizedTest
  @ValueSource(
      ints = {
        ContainerExitStatus.PREEMPTED,
        ContainerExitStatus.ABORTED,
        ContainerExitStatus.DISKS_FAILED
      })
  void countsNoFailureForWhatTheClusterTakesAway(int status) {
    for (int count = 0; count <= FAILURE_BUDGET; count++) {
      complete(start("a"), status);
    }

    assertThat(lost).hasSize(FAILURE_BUDGET + 1).allMatch(loss -> loss.cause() == null);
    assertThat(tooManyFailures).isEmpty();
    assertThat(requests()).isEqualTo(2);
    assertThat(yarn.blacklisted).isEmpty();
  }

  @Test
  void adoptsInheritedContainersWhetherTheyOrYarnSpeakFirst() {
    Container early = yarn.newContainer("a");
    Container late = yarn.newContainer("b");
    Container surplus = yarn.newContainer("c");

    report(id(early));
    List.of(early, late, surplus, late).forEach(workers::onInherited);
    assertThat(requests()).isZero();
    assertThat(yarn.released).as("it may hold results").isEmpty();
    report(id(late));
    report(id(surplus));
    now += 2 * START_SECONDS;

    assertThat(requests()).isZero();
    assertThat(yarn.launched).isEmpty();
    assertThat(yarn.released).isEmpty();
  }

  @Test
  void callsASilentWorkerLostOnlyOnceYarnSaysThatItIsDead() {
    String id = start("a");

    workers.discard(id, SILENT);

    assertThat(yarn.stopped).containsExactly(id);
    assertThat(yarn.released).isEmpty();
    assertThat(requests()).isEqualTo(2);
    assertThat(lost).isEmpty();
    complete(id, ContainerExitStatus.KILLED_BY_APPMASTER);
    assertThat(lost).containsExactly(new Loss(id, SILENT));
  }

  @Test
  void keepsTryingToStopAWorkerUntilItsNodeIsLost() {
    String id = start("a");
    workers.discard(id, SILENT);

    yarn.failStop(id);
    workers.step(WANTED);
    assertThat(yarn.stopped).hasSize(1);
    now += 10;
    workers.step(WANTED);
    assertThat(yarn.stopped).hasSize(2);

    yarn.failStop(id);
    complete(id, ContainerExitStatus.ABORTED);
    now += 10;
    workers.step(WANTED);
    assertThat(yarn.stopped).hasSize(2);
    assertThat(lost).containsExactly(new Loss(id, SILENT));
  }

  @Test
  void stopsAnInheritedContainerThatWasDiscardedBeforeYarnNamedIt() {
    Container container = yarn.newContainer("a");
    report(id(container));
    workers.discard(id(container), SILENT);

    workers.onInherited(container);

    assertThat(yarn.stopped).containsExactly(id(container));
    assertThat(requests()).isEqualTo(2);
  }

  @Test
  void givesUpWithTheLastCauseOnceTheFailureBudgetIsSpent() {
    for (int count = 0; count < FAILURE_BUDGET; count++) {
      complete(start("host" + count), 1);
    }
    assertThat(tooManyFailures).isEmpty();

    complete(start("a"), ContainerExitStatus.KILLED_EXCEEDED_PMEM);

    assertThat(tooManyFailures).hasSize(1);
    assertThat(tooManyFailures.get(0).message()).contains("9 workers failed", "--worker-memory");
  }

  @Test
  void avoidsAHostOnWhichContainersKeepFailingForTenMinutes() {
    complete(start("good"), 1);
    complete(start("bad"), 1);
    yarn.failLaunch(grant("bad"), "No space left on device");
    workers.step(WANTED);
    assertThat(yarn.blacklisted).isEmpty();

    workers.discard(start("bad"), SILENT);
    workers.step(WANTED);
    assertThat(yarn.blacklisted).containsExactly("bad");

    now += 600;
    workers.step(WANTED);
    assertThat(yarn.blacklisted).isEmpty();
  }

  @Test
  void neverAvoidsTheOnlyNode() {
    yarn.nodes = 1;
    for (int count = 0; count < 4; count++) {
      complete(start("only"), 1);
    }

    assertThat(requests()).isEqualTo(2);
    assertThat(yarn.blacklisted).isEmpty();
  }

  /** How many are outstanding after a step. */
  private int requests() {
    workers.step(WANTED);
    return yarn.requests;
  }

  private String grant(String host) {
    Container container = yarn.newContainer(host);
    workers.onAllocated(container);
    return id(container);
  }

  private String start(String host) {
    String id = grant(host);
    report(id);
    return id;
  }

  /** The scheduler answers a worker's first report with orders. */
  private void report(String id) {
    workers.send(id, new WorkerOrders(1, List.of(), List.of()));
  }

  private void complete(String id, int status) {
    workers.onCompleted(
        ContainerStatus.newInstance(
            ContainerId.fromString(id), ContainerState.COMPLETE, "", status));
  }

  private static String id(Container container) {
    return container.getId().toString();
  }

  private final class Recorder implements YarnSchedulerBackend.Observer {
    @Override
    public void onInherited(String workerId) {}

    @Override
    public void onLost(String workerId, @Nullable Failure cause) {
      lost.add(new Loss(workerId, cause));
    }

    @Override
    public void onOutOfMemory(String workerId, Failure cause) {
      outOfMemory.add(workerId);
    }

    @Override
    public boolean holdsExternalWork(String workerId) {
      return external;
    }

    @Override
    public boolean holdsSuspectWork(String workerId) {
      return suspect;
    }

    @Override
    public void onEvicted(String workerId) {
      evicted.add(workerId);
    }

    @Override
    public void onTooManyFailures(Failure cause) {
      tooManyFailures.add(cause);
    }
  }
}
