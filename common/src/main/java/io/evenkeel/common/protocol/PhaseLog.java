package io.evenkeel.common.protocol;

import io.evenkeel.common.job.Phase;
import java.util.ArrayList;
import java.util.List;

/** One attempt's phases. Every report carries them all, so the briefest are dropped. */
final class PhaseLog {
  static final int MAX_CHANGES = 24;

  private final List<Phase.Change> changes =
      new ArrayList<>(List.of(new Phase.Change(Phase.COMPUTING, 0)));

  void enter(Phase phase, double seconds) {
    if (changes.get(changes.size() - 1).phase() != phase) {
      changes.add(new Phase.Change(phase, (float) seconds));
    }
    if (changes.size() > MAX_CHANGES) {
      dropBriefest();
    }
  }

  List<Phase.Change> changes() {
    return List.copyOf(changes);
  }

  private void dropBriefest() {
    int briefest = 1;
    for (int i = 2; i < changes.size() - 1; i++) {
      briefest = length(i) < length(briefest) ? i : briefest;
    }
    changes.remove(briefest);
    if (changes.get(briefest).phase() == changes.get(briefest - 1).phase()) {
      changes.remove(briefest);
    }
  }

  private float length(int index) {
    return changes.get(index + 1).after() - changes.get(index).after();
  }
}
