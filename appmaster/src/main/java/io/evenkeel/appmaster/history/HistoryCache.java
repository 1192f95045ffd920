package io.evenkeel.appmaster.history;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The histories of the latest jobs that ended. The oldest are evicted when together they grow too
 * large.
 */
public final class HistoryCache {
  static final int MAX_WEIGHT = 60_000;
  private static final int MAX_JOBS = 100;

  private final Map<String, JobHistory> byJob = new LinkedHashMap<>();
  private long weight;

  public void add(String jobId, JobHistory history) {
    byJob.put(jobId, history);
    weight += history.weight();
    Iterator<JobHistory> oldest = byJob.values().iterator();
    while (byJob.size() > MAX_JOBS || (byJob.size() > 1 && weight > MAX_WEIGHT)) {
      weight -= oldest.next().weight();
      oldest.remove();
    }
  }

  public Optional<JobHistory> find(String jobId) {
    return Optional.ofNullable(byJob.get(jobId));
  }
}
