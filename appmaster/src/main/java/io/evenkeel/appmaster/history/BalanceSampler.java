package io.evenkeel.appmaster.history;

import java.util.ArrayList;
import java.util.List;

/** A job's balance over its whole life. Whenever there are too many samples, half are dropped. */
final class BalanceSampler {
  static final int MAX_SAMPLES = 600;

  private List<BalanceSample> samples = new ArrayList<>();
  private double interval;
  private double dueAt;

  boolean isDue(double at) {
    return at >= dueAt;
  }

  void add(BalanceSample sample) {
    samples.add(sample);
    if (samples.size() > MAX_SAMPLES) {
      downsample();
    }
    dueAt = sample.at() + interval;
  }

  List<BalanceSample> all() {
    return samples;
  }

  /** By time rather than by count, so that a burst of samples does not displace the others. */
  private void downsample() {
    interval = 2.0 * (samples.get(samples.size() - 1).at() - samples.get(0).at()) / MAX_SAMPLES;
    List<BalanceSample> kept = new ArrayList<>(samples.subList(0, 1));
    for (BalanceSample sample : samples) {
      if (sample.at() > kept.get(kept.size() - 1).at() + interval) {
        kept.add(sample);
      }
    }
    samples = kept;
  }
}
