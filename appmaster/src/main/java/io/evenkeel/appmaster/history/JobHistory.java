package io.evenkeel.appmaster.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.appmaster.status.WorkerStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has happened in one job, at a resolution that falls as the job grows. Times are in seconds
 * since it was planned. The names here and in the parts are those of the documented JSON.
 *
 * @param threshold below which the policy acts, if it has one
 * @param since when the present master took the job over, before which only the maps are known
 * @param workers the application's, now or when the job ended
 * @param migrations the latest, oldest first, backups included
 */
public record JobHistory(
    @JsonProperty("threshold") @Nullable Double threshold,
    @JsonProperty("since") float since,
    @JsonProperty("workers") List<WorkerStatus> workers,
    @JsonProperty("samples") List<BalanceSample> samples,
    @JsonProperty("lanes") List<WorkerTimeline> timelines,
    @JsonProperty("migrations") List<Migration> migrations,
    @JsonProperty("migrationsOmitted") long migrationsOmitted,
    @JsonProperty("maps") List<ResultMap> maps) {
  public JobHistory {
    workers = List.copyOf(workers);
    samples = List.copyOf(samples);
    timelines = List.copyOf(timelines);
    migrations = List.copyOf(migrations);
    maps = List.copyOf(maps);
  }

  /** For a job that never ran, or whose history was lost with its master. */
  public static JobHistory empty() {
    return new JobHistory(null, 0, List.of(), List.of(), List.of(), List.of(), 0, List.of());
  }

  /** The number of its parts, as a measure of its memory. */
  public int weight() {
    return workers.size()
        + samples.size()
        + migrations.size()
        + timelines.stream().mapToInt(timeline -> 1 + timeline.entries().size()).sum()
        + maps.stream().mapToInt(map -> map.pieces().size()).sum();
  }
}
