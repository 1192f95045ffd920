package io.evenkeel.appmaster.yarn;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The hosts on which containers keep failing. Each is blacklisted for a while, and never all. */
final class HostBlacklist {
  static final double WINDOW_SECONDS = 600;
  static final int MAX_FAILURES = 3;

  /** Where many hosts fail, the fault is more likely the application's. */
  private static final int HOSTS_PER_BLACKLISTED = 3;

  private record HostFailure(String host, double at) {}

  private final Deque<HostFailure> failures = new ArrayDeque<>();
  private final Map<String, Double> blacklistedUntil = new LinkedHashMap<>();

  void recordFailure(String host, double now) {
    failures.removeIf(failure -> failure.at() < now - WINDOW_SECONDS);
    failures.add(new HostFailure(host, now));
    if (failures.stream().filter(failure -> failure.host().equals(host)).count() >= MAX_FAILURES) {
      blacklistedUntil.put(host, now + WINDOW_SECONDS);
    }
  }

  Set<String> blacklisted(int hostsInCluster, double now) {
    blacklistedUntil.values().removeIf(until -> until <= now);
    int max = hostsInCluster < 2 ? 0 : Math.max(1, hostsInCluster / HOSTS_PER_BLACKLISTED);
    return blacklistedUntil.keySet().stream().limit(max).collect(Collectors.toSet());
  }
}
