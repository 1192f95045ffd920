package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ContainerTrackerTest {
  private final ContainerTracker fleet = new ContainerTracker(2, 60);

  @Test
  void neverHoldsMoreThanItWantsHoweverGrantsArrive() {
    assertThat(fleet.admit("a", 0)).isTrue();
    assertThat(fleet.shortfall()).isEqualTo(1);
    fleet.markRunning("a");
    assertThat(fleet.admit("b", 1)).isTrue();

    assertThat(fleet.admit("c", 2)).isFalse();
    assertThat(fleet.shortfall()).isZero();
    assertThat(fleet.remove("c")).isFalse();
  }

  @Test
  void keepsAnInheritedContainerThatYarnNamesAgainOrLate() {
    fleet.markRunning("reported");
    fleet.admit("silent", 0);

    assertThat(fleet.admit("reported", 1)).isTrue();
    assertThat(fleet.admit("silent", 1)).isTrue();
    assertThat(fleet.overdue(100)).containsExactly("silent");
  }

  @Test
  void asksAgainForAContainerThatIsOverdue() {
    fleet.admit("a", 0);
    fleet.admit("b", 10);

    assertThat(fleet.overdue(59)).isEmpty();
    assertThat(fleet.overdue(61)).containsExactly("a");
    assertThat(fleet.remove("a")).isTrue();
    assertThat(fleet.shortfall()).isEqualTo(1);
  }

  @Test
  void shrinksByTheContainersThatHaveNotStarted() {
    fleet.markRunning("a");
    fleet.admit("b", 0);

    fleet.want(0);

    assertThat(fleet.surplus()).containsExactly("b");
  }

  @Test
  void givesUpAfterManyFailuresButForgetsOldOnes() {
    for (int second = 0; second < 8; second++) {
      assertThat(fleet.charge(second)).isEmpty();
    }

    assertThat(fleet.charge(8)).hasValue(9);
    assertThat(fleet.charge(700)).isEmpty();
  }

  @Test
  void replacesADrainingWorkerWhileItFinishes() {
    fleet.markRunning("a");
    fleet.admit("b", 0);

    assertThat(fleet.drain("b")).as("it has not started").isFalse();
    assertThat(fleet.drain("a")).isTrue();
    fleet.markRunning("a");

    assertThat(fleet.shortfall()).isEqualTo(1);
    assertThat(fleet.remove("a")).isTrue();
  }
}
