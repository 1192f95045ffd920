package io.evenkeel.appmaster.yarn;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Counts containers, so that the application never holds or asks for more than it wants. A
 * container is asked for, then starting, then running from its worker's first report.
 */
final class ContainerTracker {
  private static final double FAILURE_WINDOW_SECONDS = 600;
  private static final int EXTRA_FAILURES_ALLOWED = 4;

  private final double startSeconds;
  private final Map<String, Double> startDeadlines = new LinkedHashMap<>();
  private final Set<String> running = new HashSet<>();
  private final Set<String> draining = new HashSet<>();
  private final Set<String> inherited = new HashSet<>();
  private final Deque<Double> failureTimes = new ArrayDeque<>();
  private int wanted;

  ContainerTracker(int wanted, double startSeconds) {
    this.wanted = wanted;
    this.startSeconds = startSeconds;
  }

  void setWanted(int count) {
    wanted = count;
  }

  /** How many requests should be outstanding. */
  int shortfall() {
    return Math.max(0, wanted - held());
  }

  /**
   * Takes an earlier master's container even if it is one too many, since it may hold results. The
   * scheduler releases it in time.
   */
  void inherit(String id, double now) {
    if (!running.contains(id) && !draining.contains(id)) {
      startDeadlines.putIfAbsent(id, now + startSeconds);
      inherited.add(id);
    }
  }

  /** Takes a container, unless it is one too many. */
  boolean admit(String id, double now) {
    if (running.contains(id) || draining.contains(id) || startDeadlines.containsKey(id)) {
      return true;
    }
    if (shortfall() == 0) {
      return false;
    }
    startDeadlines.put(id, now + startSeconds);
    return true;
  }

  void markRunning(String id) {
    startDeadlines.remove(id);
    if (!draining.contains(id)) {
      running.add(id);
    }
  }

  /** From now on it does not count, so another is asked for. Returns whether it was running. */
  boolean drain(String id) {
    if (running.remove(id)) {
      draining.add(id);
    }
    return draining.contains(id);
  }

  /** Returns whether it was held, which a container that we released is not. */
  boolean remove(String id) {
    return startDeadlines.remove(id) != null || running.remove(id) || draining.remove(id);
  }

  boolean hasStarting() {
    return !startDeadlines.isEmpty();
  }

  List<String> overdue(double now) {
    return startDeadlines.entrySet().stream()
        .filter(start -> start.getValue() < now)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** New containers that are no longer wanted. Running ones are the scheduler's to release. */
  List<String> surplus() {
    return startDeadlines.keySet().stream()
        .filter(id -> !inherited.contains(id))
        .limit(Math.max(0, held() - wanted))
        .toList();
  }

  /** Counts a failure, and returns how many there have been lately if that is too many. */
  OptionalInt recordFailure(double now) {
    failureTimes.add(now);
    failureTimes.removeIf(time -> time < now - FAILURE_WINDOW_SECONDS);
    return failureTimes.size() > 2 * wanted + EXTRA_FAILURES_ALLOWED
        ? OptionalInt.of(failureTimes.size())
        : OptionalInt.empty();
  }

  private int held() {
    return startDeadlines.size() + running.size();
  }
}
