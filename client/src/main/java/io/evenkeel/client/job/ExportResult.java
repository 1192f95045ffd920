package io.evenkeel.client.job;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.fetch.ExportCounters.Counter;
import java.util.List;
import java.util.Map;

/**
 * How an export ended.
 *
 * @param plan the changes that a dry run would make
 */
public record ExportResult(JobResult job, ExportCounters counters, List<String> plan) {
  /** Throws a {@link JobExecutionException} if the export failed or was cancelled. */
  public ExportResult requireSuccess() {
    Failure failure = job.status().failure();
    if (failure != null) {
      throw new JobExecutionException(failure, json());
    }
    return this;
  }

  /** What became of the files, in a sentence. */
  public String counts() {
    long resumed = counters.count(Counter.RESUMED_BYTES);
    long deleted = counters.count(Counter.DELETED);
    return "%s exported (%s%s), %s skipped, %s not compared with a stored checksum, %s failed%s."
        .formatted(
            Quantities.count(counters.count(Counter.FILES), "file"),
            Quantities.bytes(counters.count(Counter.BYTES)),
            resumed == 0 ? "" : ", after " + Quantities.bytes(resumed) + " in an earlier run",
            Quantities.number(counters.count(Counter.SKIPPED)),
            Quantities.number(counters.count(Counter.NOT_COMPARED)),
            Quantities.number(counters.count(Counter.FAILED)),
            deleted == 0 ? "" : ", " + Quantities.number(deleted) + " deleted");
  }

  /** What a dry run found, in a sentence. */
  public String plannedCounts() {
    return "Would send %s (%s), skip %s and delete %s."
        .formatted(
            Quantities.count(counters.count(Counter.FILES), "file"),
            Quantities.bytes(counters.bytesExpected()),
            Quantities.number(counters.count(Counter.SKIPPED)),
            Quantities.number(counters.count(Counter.DELETED)));
  }

  public Map<String, Object> json() {
    Map<String, Object> json = job.json();

    json.putAll(counters.statistics());
    json.put("faults", counters.faults());
    return json;
  }
}
