package io.evenkeel.client.job;

import io.evenkeel.common.control.JobStatus;
import java.util.Locale;

/** The size of a job, in the unit that its rate is quoted in. */
record Amount(long total, String unit, long unitSize) {
  static Amount of(JobStatus job) {
    Long flops = job.figures().get("flops");
    return flops != null
        ? new Amount(flops, "GFLOP", 1_000_000_000)
        : new Amount(
            job.figures().getOrDefault("resultBytes", job.figures().getOrDefault("bytes", 0L)),
            "MB",
            1_000_000);
  }

  String rate(double seconds) {
    double rate = (double) total / unitSize / Math.max(seconds, 1e-3);
    return String.format(Locale.ROOT, rate < 10 ? "%.1f %s/s" : "%.0f %s/s", rate, unit);
  }
}
