package io.evenkeel.common.control;

import java.util.Locale;

/** The size of a job, in the unit that its rate is quoted in. */
public record Amount(long total, String unit, long unitSize) {
  public static Amount of(JobStatus job) {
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
  public static long done(JobStatus job, long total) {
    Long succeeded = job.figures().get("commandsSucceeded");
    if (succeeded != null) {
      return succeeded + job.figures().getOrDefault("commandsFailed", 0L);
    }
    return job.figures().getOrDefault("bytes", Math.round(job.progress() * total));
  }

  /** The units that the job has done in a second, on average. */
  public double perSecond(JobStatus job) {
    return (double) done(job, total) / unitSize / Math.max(job.seconds(), 1e-3);
  }

  public String rate(JobStatus job) {
    double rate = perSecond(job);
    return String.format(Locale.ROOT, rate < 10 ? "%.1f %s/s" : "%.0f %s/s", rate, unit);
  }
}
