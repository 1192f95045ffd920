package io.evenkeel.appmaster.simulate;

import java.util.PriorityQueue;

/** A clock that jumps from one event to the next. Events at the same time keep their order. */
final class VirtualClock {
  private record Event(double time, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      int byTime = Double.compare(time, other.time);
      return byTime != 0 ? byTime : Long.compare(order, other.order);
    }
  }

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private double now;
  private long scheduled;

  double now() {
    return now;
  }

  void after(double delay, Runnable action) {
    events.add(new Event(now + delay, scheduled++, action));
  }

  void runNext() {
    Event next = events.remove();
    now = next.time();
    next.action().run();
  }
}
