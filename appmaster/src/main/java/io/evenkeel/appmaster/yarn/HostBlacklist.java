package io.evenkeel.appmaster.yarn;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The hosts on which containers keep failing. Each is avoided for a while, and never all. */
final class HostBlacklist {
  static final double SECONDS = 600;
  static final int FAILURES = 3;

  /** Where many hosts fail, the fault is more likely the application's. */
  private static final int HOSTS_PER_AVOIDED = 3;

  private record Setback(String host, double at) {}

  private final Deque<Setback> setbacks = new ArrayDeque<>();
  private final Map<String, Double> avoidedUntil = new LinkedHashMap<>();

  void charge(String host, double now) {
    setbacks.removeIf(setback -> setback.at() < now - SECONDS);
    setbacks.add(new Setback(host, now));
    if (setbacks.stream().filter(setback -> setback.host().equals(host)).count() >= FAILURES) {
      avoidedUntil.put(host, now + SECONDS);
    }
  }

  Set<String> avoided(int hostsInCluster, double now) {
    avoidedUntil.values().removeIf(until -> until <= now);
    int most = hostsInCluster < 2 ? 0 : Math.max(1, hostsInCluster / HOSTS_PER_AVOIDED);
    return avoidedUntil.keySet().stream().limit(most).collect(Collectors.toSet());
  }
}
