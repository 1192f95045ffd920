package io.evenkeel.appmaster.chronicle;

import io.evenkeel.common.chronicle.Chronicle;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The chronicles of the latest jobs that ended. The oldest go when together they grow too large.
 */
public final class Archive {
  static final int MOST_WEIGHT = 60_000;
  private static final int MOST_JOBS = 100;

  private final Map<String, Chronicle> byJob = new LinkedHashMap<>();
  private long weight;

  public void add(String jobId, Chronicle chronicle) {
    byJob.put(jobId, chronicle);
    weight += chronicle.weight();
    Iterator<Chronicle> oldest = byJob.values().iterator();
    while (byJob.size() > MOST_JOBS || (byJob.size() > 1 && weight > MOST_WEIGHT)) {
      weight -= oldest.next().weight();
      oldest.remove();
    }
  }

  public Optional<Chronicle> find(String jobId) {
    return Optional.ofNullable(byJob.get(jobId));
  }
}
