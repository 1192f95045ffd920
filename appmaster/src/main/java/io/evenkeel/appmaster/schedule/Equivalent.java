package io.evenkeel.appmaster.schedule;

/** The real seconds per estimated second of one job's task type, over all workers. */
final class Equivalent {
  private double size;
  private double seconds;

  double value() {
    return size > 0 && seconds > 0 ? seconds / size : 1;
  }

  void observe(double sizeDone, double secondsTaken) {
    size += sizeDone;
    seconds += secondsTaken;
  }
}
