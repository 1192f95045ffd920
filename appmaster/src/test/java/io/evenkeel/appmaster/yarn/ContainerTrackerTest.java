package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ContainerTrackerTest {
  private final ContainerTracker tracker = new ContainerTracker(2, 60);

  @Test
  void neverHoldsMoreThanItWantsHoweverGrantsArrive() {
    assertThat(tracker.admit("a", 0)).isTrue();
    assertThat(tracker.shortfall()).isEqualTo(1);
    tracker.markRunning("a");
    assertThat(tracker.admit("b", 1)).isTrue();

    assertThat(tracker.admit("c", 2)).isFalse();
    assertThat(tracker.shortfall()).isZero();
    assertThat(tracker.remove("c")).isFalse();
  }

  @Test
  void keepsAnInheritedContainerThatYarnNamesAgainOrLate() {
    tracker.markRunning("reported");
    tracker.admit("silent", 0);

    assertThat(tracker.admit("reported", 1)).isTrue();
    assertThat(tracker.admit("silent", 1)).isTrue();
    assertThat(tracker.overdue(100)).containsExactly("silent");
  }

  @Test
  void asksAgainForAContainerThatIsOverdue() {
    tracker.admit("a", 0);
    tracker.admit("b", 10);

    assertThat(tracker.overdue(59)).isEmpty();
    assertThat(tracker.overdue(61)).containsExactly("a");
    assertThat(tracker.remove("a")).isTrue();
    assertThat(tracker.shortfall()).isEqualTo(1);
  }

  @Test
  void shrinksByTheContainersThatHaveNotStarted() {
    tracker.markRunning("a");
    tracker.admit("b", 0);

    tracker.setWanted(0);

    assertThat(tracker.surplus()).containsExactly("b");
  }

  @Test
  void givesUpAfterManyFailuresButForgetsOldOnes() {
    for (int second = 0; second < 8; second++) {
      assertThat(tracker.recordFailure(second)).isEmpty();
    }

    assertThat(tracker.recordFailure(8)).hasValue(9);
    assertThat(tracker.recordFailure(700)).isEmpty();
  }

  @Test
  void replacesADrainingWorkerWhileItFinishes() {
    tracker.markRunning("a");
    tracker.admit("b", 0);

    assertThat(tracker.drain("b")).as("it has not started").isFalse();
    assertThat(tracker.drain("a")).isTrue();
    tracker.markRunning("a");

    assertThat(tracker.shortfall()).isEqualTo(1);
    assertThat(tracker.remove("a")).isTrue();
  }
}
