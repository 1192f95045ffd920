package io.evenkeel.common.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.Phase;
import java.util.Comparator;
import org.junit.jupiter.api.Test;

class PhaseLogTest {
  @Test
  void aLongPhaseSurvivesAnyNumberOfBriefOnes() {
    PhaseLog log = new PhaseLog();
    log.enter(Phase.READING, 1);
    for (int second = 10; second < 1000; second++) {
      log.enter(Phase.COMPUTING, second);
      log.enter(Phase.READING, second + 0.99);
    }
    log.enter(Phase.WRITING, 1000);

    assertThat(log.changes())
        .hasSizeLessThanOrEqualTo(PhaseLog.MAX_CHANGES)
        .isSortedAccordingTo(Comparator.comparingDouble(Phase.Change::after))
        .containsSequence(new Phase.Change(Phase.READING, 1), new Phase.Change(Phase.COMPUTING, 10))
        .endsWith(new Phase.Change(Phase.WRITING, 1000));
  }
}
