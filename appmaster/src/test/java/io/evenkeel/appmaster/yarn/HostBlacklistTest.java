package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HostBlacklistTest {
  private final HostBlacklist blacklist = new HostBlacklist();

  @Test
  void aHostIsAvoidedAfterSeveralFailuresAndOnlyForAWhile() {
    blacklist.recordFailure("bad", 0);
    blacklist.recordFailure("bad", 700);
    blacklist.recordFailure("other", 700);
    blacklist.recordFailure("bad", 701);
    assertThat(blacklist.blacklisted(10, 701)).as("the first has been forgotten").isEmpty();

    blacklist.recordFailure("bad", 702);

    assertThat(blacklist.blacklisted(10, 703)).containsExactly("bad");
    assertThat(blacklist.blacklisted(10, 702 + HostBlacklist.WINDOW_SECONDS)).isEmpty();
  }

  @Test
  void mostOfTheClusterIsNeverAvoided() {
    for (int failure = 0; failure < 9 * HostBlacklist.MAX_FAILURES; failure++) {
      blacklist.recordFailure("host" + failure % 9, 0);
    }

    assertThat(blacklist.blacklisted(9, 0)).hasSize(3);
    assertThat(blacklist.blacklisted(2, 0)).hasSize(1);
    assertThat(blacklist.blacklisted(1, 0)).isEmpty();
  }
}
