package io.evenkeel.client.job;

import io.evenkeel.common.control.JobStatus;
import java.util.Locale;

/** The size of a job, in the unit that its rate is quoted in. */
record Amount(long total, String unit, long unitSize) {
  static Amount of(JobStatus job) {
    Long commands = job.figures().get("commands");
    if (commands != null) {
      return new Amount(commands - job.figures().getOrDefault("commandsSkipped", 0L), "tasks", 1);
    }
    Long flops = job.figures().get("flops");
    return flops != null
        ? new Amount(flops, "GFLOP", 1_000_000_000)
        : new Amount(
            job.figures().getOrDefault("resultBytes", job.figures().getOrDefault("bytes", 0L)),
            "MB",
            1_000_000);
  }

  /** How much is done. Commands differ in cost, so the job's progress does not count them. */
  static long done(JobStatus job, long total) {
    Long succeeded = job.figures().get("commandsSucceeded");
    return succeeded == null
        ? Math.round(job.progress() * total)
        : succeeded + job.figures().getOrDefault("commandsFailed", 0L);
  }

  String rate(double seconds) {
    double rate = (double) total / unitSize / Math.max(seconds, 1e-3);
    return String.format(Locale.ROOT, rate < 10 ? "%.1f %s/s" : "%.0f %s/s", rate, unit);
  }
}
