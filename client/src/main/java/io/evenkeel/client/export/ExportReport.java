package io.evenkeel.client.export;

import io.evenkeel.client.job.Summary;
import io.evenkeel.common.control.JobStatus;
import io.evenkeel.common.text.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An export that has ended, for people and as JSON.
 *
 * @param job has no id if the export needed no job
 */
public record ExportReport(@Nullable String applicationId, JobStatus job, Tally tally) {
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
    long resumed = tally.count(Tally.Figure.RESUMED_BYTES);
    long deleted = tally.count(Tally.Figure.DELETED);
    return Figures.count(tally.count(Tally.Figure.FILES), "file")
        + " exported ("
        + Figures.bytes(tally.count(Tally.Figure.BYTES))
        + (resumed == 0 ? "" : ", after " + Figures.bytes(resumed) + " in an earlier run")
        + "), "
        + Figures.number(tally.count(Tally.Figure.SKIPPED))
        + " skipped, "
        + Figures.number(tally.count(Tally.Figure.NOT_COMPARED))
        + " not compared with a stored checksum, "
        + Figures.number(tally.count(Tally.Figure.FAILED))
        + " failed"
        + (deleted == 0 ? "" : ", " + Figures.number(deleted) + " deleted")
        + ".";
  }

  /** What a dry run found. */
  public String forecast() {
    return "Would send "
        + Figures.count(tally.count(Tally.Figure.FILES), "file")
        + " ("
        + Figures.bytes(tally.wantedBytes())
        + "), skip "
        + Figures.number(tally.count(Tally.Figure.SKIPPED))
        + " and delete "
        + Figures.number(tally.count(Tally.Figure.DELETED))
        + ".";
  }

  public Map<String, Object> json() {
    Map<String, Object> json = Summary.json(applicationId, job);
    json.put("jobId", job.id().isEmpty() ? null : job.id());
    json.putAll(tally.figures());
    json.put("faults", tally.faults());
    return json;
  }
}
