package io.evenkeel.appmaster.history;

import java.util.ArrayList;
import java.util.List;

/** A job's balance over its whole life. Whenever there are too many samples, every second goes. */
final class Samples {
  static final int MAX_SAMPLES = 600;

  private List<Sample> samples = new ArrayList<>();
  private double interval;
  private double dueAt;

  boolean isDue(double at) {
    return at >= dueAt;
  }

  void add(Sample sample) {
    samples.add(sample);
    if (samples.size() > MAX_SAMPLES) {
      thin();
    }
    dueAt = sample.at() + interval;
  }

  List<Sample> all() {
    return samples;
  }

  /** By time rather than by count, so that a burst of samples costs the quiet times nothing. */
  private void thin() {
    interval = 2.0 * (samples.get(samples.size() - 1).at() - samples.get(0).at()) / MAX_SAMPLES;
    List<Sample> kept = new ArrayList<>(samples.subList(0, 1));
    for (Sample sample : samples) {
      if (sample.at() > kept.get(kept.size() - 1).at() + interval) {
        kept.add(sample);
      }
    }
    samples = kept;
  }
}
