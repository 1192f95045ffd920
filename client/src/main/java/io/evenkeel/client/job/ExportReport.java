package io.evenkeel.client.job;

import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.Quantities;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.fetch.ExportCounters.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An export that has ended, for people and as JSON.
 *
 * @param job has no id if the export needed no job
 */
public record ExportReport(@Nullable String applicationId, JobStatus job, ExportCounters counters) {
  public List<String> lines() {
    List<String> lines =
        new ArrayList<>(
            job.id().isEmpty()
                ? List.of(job.description() + " had no bytes to send.")
                : Summary.lines(job));
    lines.add(counts());
    return lines;
  }

  public String counts() {
    long resumed = counters.count(Counter.RESUMED_BYTES);
    long deleted = counters.count(Counter.DELETED);
    return Quantities.count(counters.count(Counter.FILES), "file")
        + " exported ("
        + Quantities.bytes(counters.count(Counter.BYTES))
        + (resumed == 0 ? "" : ", after " + Quantities.bytes(resumed) + " in an earlier run")
        + "), "
        + Quantities.number(counters.count(Counter.SKIPPED))
        + " skipped, "
        + Quantities.number(counters.count(Counter.NOT_COMPARED))
        + " not compared with a stored checksum, "
        + Quantities.number(counters.count(Counter.FAILED))
        + " failed"
        + (deleted == 0 ? "" : ", " + Quantities.number(deleted) + " deleted")
        + ".";
  }

  /** What a dry run found. */
  public String forecast() {
    return "Would send "
        + Quantities.count(counters.count(Counter.FILES), "file")
        + " ("
        + Quantities.bytes(counters.totalBytes())
        + "), skip "
        + Quantities.number(counters.count(Counter.SKIPPED))
        + " and delete "
        + Quantities.number(counters.count(Counter.DELETED))
        + ".";
  }

  public Map<String, Object> json() {
    Map<String, Object> json = Summary.json(applicationId, job);
    json.put("jobId", job.id().isEmpty() ? null : job.id());
    json.putAll(counters.statistics());
    json.put("faults", counters.faults());
    return json;
  }
}
