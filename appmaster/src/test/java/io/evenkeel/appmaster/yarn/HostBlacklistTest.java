package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HostBlacklistTest {
  private final HostBlacklist quarantine = new HostBlacklist();

  @Test
  void aHostIsAvoidedAfterSeveralFailuresAndOnlyForAWhile() {
    quarantine.charge("bad", 0);
    quarantine.charge("bad", 700);
    quarantine.charge("other", 700);
    quarantine.charge("bad", 701);
    assertThat(quarantine.avoided(10, 701)).as("the first has been forgotten").isEmpty();

    quarantine.charge("bad", 702);

    assertThat(quarantine.avoided(10, 703)).containsExactly("bad");
    assertThat(quarantine.avoided(10, 702 + HostBlacklist.SECONDS)).isEmpty();
  }

  @Test
  void mostOfTheClusterIsNeverAvoided() {
    for (int failure = 0; failure < 9 * HostBlacklist.FAILURES; failure++) {
      quarantine.charge("host" + failure % 9, 0);
    }

    assertThat(quarantine.avoided(9, 0)).hasSize(3);
    assertThat(quarantine.avoided(2, 0)).hasSize(1);
    assertThat(quarantine.avoided(1, 0)).isEmpty();
  }
}
